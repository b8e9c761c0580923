#include "compiler/pass/races/RaceAccesses.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/races/RaceLanes.h"
#include "compiler/pass/races/RaceOrder.h"
#include "compiler/pass/races/RaceSteps.h"
#include "compiler/pass/races/RaceTwins.h"
#include "compiler/pass/races/RaceVariables.h"
#include "compiler/pass/sections/Origins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// For the store of an update, and also for its load.
std::optional<StringRef> updateWith(const Access &Item) {
  for (const User *By : Item.Pointer->get()->users())
    if (const auto *Store = dyn_cast<StoreInst>(By);
        Store && Store->getPointerOperand() == *Item.Pointer &&
        (Store == Item.By || (isa<LoadInst>(Item.By) &&
                              Store->getParent() == Item.By->getParent() &&
                              Item.By->comesBefore(Store))))
      if (const auto Update = updateOperatorOf(*Store))
        return Update;
  return std::nullopt;
}

bool capturesValue(const Access &Update) {
  const auto *Store = dyn_cast<StoreInst>(Update.By);
  return Store &&
         (!Store->getValueOperand()->hasOneUse() ||
          any_of(Update.Pointer->get()->users(), [Store](const User *By) {
            return isa<LoadInst>(By) &&
                   By->hasNUsesOrMore(
                       isa<SelectInst>(Store->getValueOperand()) ? 3 : 2) &&
                   is_contained(By->users(), Store->getValueOperand());
          }));
}

bool hasWordValue(const Access &Item) {
  const auto *Store = dyn_cast<StoreInst>(Item.By);
  return Store && !Store->isAtomic() && Item.fixedSize() <= sizeof(uint64_t) &&
         isPowerOf2_64(Item.fixedSize()) &&
         Store->getAccessType()->isSingleValueType();
}

uint32_t raceFlagsOf(const Access &Item, const PostDominatorTree &After) {
  const Function &Twin = *Item.By->getFunction();
  const Value *Object = Item.Pointer->get()->stripInBoundsConstantOffsets();
  const auto FlagIf = [](bool Holds, uint32_t Flag) {
    return Holds ? Flag : 0;
  };
  return FlagIf(Item.Writes, layout::RaceWrites) |
         FlagIf(Item.By->isAtomic(), layout::RaceAtomic) |
         FlagIf(Item.By->isAtomic() && !Item.By->use_empty(),
                layout::RaceAcquires) |
         FlagIf(constantStoredBy(*Item.By) != nullptr,
                layout::RaceStoresConstant) |
         FlagIf(hasWordValue(Item), layout::RaceHasValue) |
         FlagIf(!isa<GetElementPtrInst, PHINode, SelectInst>(Object),
                layout::RaceFixedAddress) |
         FlagIf(!kernelNameOf(Twin).empty() &&
                    After.dominates(Item.By->getParent(), &Twin.front()),
                layout::RaceUnconditional);
}

Value *bitsOf(IRBuilder<> &At, Value *Stored, const DataLayout &Layout) {
  return At.CreateFreeze(At.CreateZExt(
      At.CreateBitOrPointerCast(
          Stored, At.getIntNTy(Layout.getTypeSizeInBits(Stored->getType()))),
      At.getInt64Ty()));
}

/// Goes on in a block that is entered only for an address that is not quiet.
void skipIfQuiet(IRBuilder<> &At, Constant *Site, Value *Pointer) {
  const auto Field = [&](size_t Offset) {
    LoadInst *Load = At.CreateAlignedLoad(
        At.getInt64Ty(), At.CreatePtrAdd(Site, At.getInt64(Offset)),
        Align(sizeof(uint64_t)));
    Load->setAtomic(AtomicOrdering::Monotonic);
    return Load;
  };
  Value *Offset = At.CreateSub(At.CreatePtrToInt(Pointer, At.getInt64Ty()),
                               Field(offsetof(layout::RaceSite, QuietBegin)));
  narrowTo(At, At.CreateICmpUGE(Offset,
                                Field(offsetof(layout::RaceSite, QuietSize))));
}

DenseMap<const Instruction *, uint32_t> positionsIn(const Function &Twin) {
  DenseMap<const Instruction *, uint32_t> Positions;
  for (const BasicBlock *Block : ReversePostOrderTraversal(&Twin))
    for (const Instruction &Step : *Block)
      if (Step.mayReadOrWriteMemory())
        Positions.try_emplace(&Step, Positions.size());
  return Positions;
}

/// As the functions of libm and of flang's library are known to.
bool cannotSynchronize(const CallBase &Call) {
  return Call.hasFnAttr(Attribute::NoSync) || Call.onlyWritesMemory() ||
         calleeNameOf(Call).starts_with("_Fortran");
}

} // namespace

void prepareRaceChecks(Module &Unit, FunctionAnalysisManager &Facts) {
  SourceTable Sources(Unit);
  const std::vector<Function *> Twins = addRaceTwins(Unit);
  for (Function *Twin : Twins) {
    markLanes(*Twin);
    markRaceOrder(*Twin, Sources);
    keepByValueScalars(*Twin);
    takeVariablesApart(*Twin, Facts);
    keepSharedScalars(*Twin);
    announceHeapBlocks(*Twin);
  }
  announceLocals(Twins, Sources);
}

RaceInstrumenter::RaceInstrumenter(Module &Unit) : Unit(Unit), Sources(Unit) {
  for (Function &Code : Unit)
    if (isRaceTwin(Code))
      plan(Code);
}

void RaceInstrumenter::plan(Function &Twin) {
  const PostDominatorTree After(Twin);
  Type *Number = Type::getInt32Ty(Unit.getContext());
  Constant *Zero = ConstantInt::get(Type::getInt64Ty(Unit.getContext()), 0);
  const Operations Found = operationsOf(Twin);
  const DenseMap<const Instruction *, uint32_t> Positions = positionsIn(Twin);
  const uint32_t Identity = xxh3_64bits(Twin.getName());
  for (const Access &Item : Found.Accesses) {
    const StringRef ByValue = byValueNameOf(*Item.By);
    if (isFinalValueOfCounter(*Item.By) ||
        (ByValue.empty() && !mayBeMapped(*baseOf(*Item.Pointer))))
      continue;
    const std::optional<StringRef> Update = updateWith(Item);
    // The store of an update stands for its load.
    if (Update && !Item.Writes && !Item.By->isAtomic())
      continue;
    const uint32_t Flags =
        raceFlagsOf(Item, After) | (Update ? layout::RaceUpdates : 0U) |
        (Update && capturesValue(Item) ? layout::RaceCaptures : 0U);
    Constant *Contents = ConstantStruct::getAnon(
        {Sources.placeOf(*Item.By, sharedNameOf(*Item.By)),
         Sources.text(Update.value_or("")),
         ByValue.empty()
             ? Constant::getNullValue(PointerType::get(Unit.getContext(), 0))
             : Sources.text(ByValue),
         ConstantInt::get(Number, Item.fixedSize()),
         ConstantInt::get(Number, Flags), ConstantInt::get(Number, Identity),
         ConstantInt::get(Number, Positions.lookup(Item.By)),
         ConstantInt::get(Number, 0), Zero, Zero});
    Plan.push_back({Item,
                    new GlobalVariable(Unit, Contents->getType(), false,
                                       GlobalValue::PrivateLinkage, Contents,
                                       "ompxray_race_site"),
                    hasWordValue(Item), !Found.areMany()});
  }
  for (Instruction &Step : instructions(Twin))
    if (auto *Call = dyn_cast<CallBase>(&Step);
        Call && Call->getCalledFunction() &&
        (isUnmarkedOrder(*Call) ||
         (is_contained(Found.Calls, Call) && !cannotSynchronize(*Call)) ||
         (isProgramsOwn(*Call->getCalledFunction()) &&
          !Call->getCalledFunction()->isDeclaration() &&
          !leadsToRaceTwin(*Call->getCalledFunction()))))
      Calls.push_back(Call);
}

void RaceInstrumenter::addHooks() {
  for (const auto &[Item, Site, HasValue, MayBranch] : Plan) {
    IRBuilder<> At(Item.By);
    if (MayBranch && !Item.Writes && !Item.By->isAtomic())
      skipIfQuiet(At, Site, *Item.Pointer);
    Value *Last = At.getInt64(0);
    if (HasValue)
      Last = bitsOf(At, cast<StoreInst>(Item.By)->getValueOperand(),
                    Unit.getDataLayout());
    else if (!Item.fixedSize())
      Last = At.CreateZExt(cast<MemIntrinsic>(Item.By)->getLength(),
                           At.getInt64Ty());
    At.CreateCall(
        declareRaceHook(
            Unit, "ompxray_race_access",
            FunctionType::get(At.getVoidTy(),
                              {At.getPtrTy(), At.getPtrTy(), At.getInt64Ty()},
                              false)),
        {Site, *Item.Pointer, Last});
  }
  for (CallBase *Call : Calls) {
    IRBuilder<> At(Call);
    Function &Callee = *Call->getCalledFunction();
    if (Callee.isDeclaration() && !isUnmarkedOrder(*Call))
      addRaceStep(At, layout::RaceStep::Call, &Callee, rebuiltFlagOf(Callee));
    else
      addRaceStep(At, layout::RaceStep::Unknown,
                  Sources.text(sourceNameOf(Callee)));
  }
  enterRaceTwins(Unit);
}

} // namespace ompxray::pass
