#include "DeviceChecks.h"

#include "Accesses.h"
#include "DeviceLoads.h"
#include "DeviceLoops.h"
#include "FortranLibrary.h"
#include "Layout.h"
#include "Origins.h"
#include "Preparation.h"
#include "RaceAccesses.h"
#include "RaceTwins.h"
#include "RegisterLimits.h"
#include "Sources.h"
#include "UnsetValues.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

void keepVariablesInRegisters(Function &Code) {
  std::vector<AllocaInst *> Variables;
  for (Instruction &Step : Code.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Tree(Code);
  PromoteMemToReg(Variables, Tree);
}

/// A number that is all of a variable, and long enough to show the poison.
/// clang's own variables, such as a loop's bounds, start with a dot.
bool isScalarVariable(const Access &Item) {
  if (Item.Pointer->get()->stripPointerCasts()->getName().starts_with("."))
    return false;
  const Type *Of = Item.By->getAccessType();
  return Of && (Of->isIntegerTy() || Of->isFloatingPointTy()) &&
         (Item.fixedSize() == 4 || Item.fixedSize() == 8) &&
         Item.Pointer->get()->stripPointerCasts() == baseOf(*Item.Pointer);
}

/// Whether the function copies mapped data to a variable that stays in memory,
/// which a parallel region may share.
bool fillsSharedVariable(Function &Code) {
  return any_of(operationsOf(Code).Accesses, [](const Access &Item) {
    auto *Store = dyn_cast<StoreInst>(Item.By);
    if (!Store || !isScalarVariable(Item) ||
        mayBeMapped(*baseOf(*Item.Pointer)))
      return false;
    auto *Load = dyn_cast<LoadInst>(Store->getValueOperand());
    return Load ? mayBeMapped(*baseOf(Load->getPointerOperand()))
                : isa<PHINode, SelectInst>(Store->getValueOperand());
  });
}

/// The address of a member stays with its object.
bool mayLeaveSection(Value &Pointer, const DataLayout &Layout) {
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer.getType()), 0);
  Value *Base = baseOf(&Pointer);
  return mayBeMapped(*Base) && !isa<Constant>(Base) &&
         (Pointer.stripAndAccumulateConstantOffsets(Layout, Offset, true) !=
              Base ||
          Offset.isNegative());
}

/// Whether it can touch a part of a word. A copy of words has their alignment.
bool splitsWords(const Access &Item) {
  const auto *Bulk = dyn_cast<MemIntrinsic>(Item.By);
  const Align Known =
      Bulk ? Bulk->getParamAlign(Item.Pointer->getOperandNo()).valueOrOne()
           : Item.Alignment;
  return Known.value() < layout::WordSize ||
         Item.fixedSize() % layout::WordSize != 0;
}

/// 0 unless it stores a constant number.
uint32_t hashOfConstantIn(const Instruction &Step) {
  const Constant *Stored = constantStoredBy(Step);
  const auto Fold = [](const APInt &Bits) -> uint32_t {
    return Bits.getLimitedValue() % 65521 + 1;
  };
  if (const auto *Real = dyn_cast_if_present<ConstantFP>(Stored))
    return Fold(Real->getValue().bitcastToAPInt());
  const auto *Whole = dyn_cast_if_present<ConstantInt>(Stored);
  return Whole ? Fold(Whole->getValue()) : 0;
}

void markByteAccess(Module &Unit) {
  Type *Byte = Type::getInt8Ty(Unit.getContext());
  auto *Mark =
      new GlobalVariable(Unit, Byte, false, GlobalValue::WeakAnyLinkage,
                         ConstantInt::get(Byte, 1), layout::ByteAccessMark);
  Mark->setVisibility(GlobalValue::ProtectedVisibility);
  appendToUsed(Unit, {Mark});
}

class DeviceInstrumenter {
public:
  DeviceInstrumenter(Module &Unit, FunctionAnalysisManager &Facts)
      : Runtime(Unit), Sources(Unit), Facts(Facts) {}

  /// SharesVariables says that its kernel has a fillsSharedVariable function.
  void instrument(Function &Code, bool SharesVariables);
  std::vector<Function *> finish() { return Runtime.link(); }

  bool AccessesBytes = false;

private:
  struct Planned : Access {
    Value *Base;
    uint32_t Flags;
    StringRef Link;
    /// Stands for the load's token until the check is in place.
    Instruction *Token = nullptr;

    bool isBulk() const {
      return isa<MemIntrinsic>(By) || fixedSize() > layout::LineSize;
    }
  };

  static uint32_t flagsFor(const Access &Item, const PostDominatorTree &After);
  void checkUses(std::vector<Planned> &Plan, ArrayRef<LoadInst *> OfVariables);
  CallInst *checkInline(const Planned &Item, const Origin &From);
  void checkBulk(const Planned &Item);
  void checkCall(CallBase &Call);

  DeviceRuntime Runtime;
  SourceTable Sources;
  FunctionAnalysisManager &Facts;
};

uint32_t DeviceInstrumenter::flagsFor(const Access &Item,
                                      const PostDominatorTree &After) {
  uint32_t Flags = Item.Writes ? layout::Writes : 0U;
  const auto *Load = dyn_cast<LoadInst>(Item.By);
  if (Item.Reads)
    Flags |= layout::Reads;
  if (Load ? isPartialUpdate(*Load) || !isCertainlyUsed(*Load, After)
           : !Item.Writes)
    Flags |= layout::DefersUse;
  if (Load && Load->getType()->isPointerTy())
    Flags |= layout::LoadsPointer;
  if (Item.Alignment.value() >= Item.fixedSize() &&
      Item.fixedSize() <= layout::GroupUnits)
    Flags |= layout::InOneGroup;
  if (Item.By->isAtomic())
    Flags |= layout::IsAtomic;
  return Flags | hashOfConstantIn(*Item.By) << layout::ConstantShift;
}

// Before the other checks, whose calls would count as uses of addresses.
void DeviceInstrumenter::checkUses(std::vector<Planned> &Plan,
                                   ArrayRef<LoadInst *> OfVariables) {
  Tokens Deferred;
  for (Planned &Item : Plan)
    if (auto *Load = dyn_cast<LoadInst>(Item.By);
        Load && (Item.Flags & layout::DefersUse) && !Item.isBulk() &&
        !isPartialUpdate(*Load)) {
      IRBuilder<> At(Load->getNextNode());
      Deferred[Load] = Item.Token = At.Insert(new FreezeInst(At.getInt64(0)));
    }
  std::vector<std::pair<LoadInst *, CallInst *>> Reloads;
  for (LoadInst *Load : OfVariables) {
    Value *&Token = Deferred[Load];
    IRBuilder<> At((Token ? cast<Instruction>(Token) : Load)->getNextNode());
    Value *Noted =
        Runtime.call(At, "reloaded", At.getInt64Ty(),
                     {asGeneric(At, Load->getPointerOperand()), At.getInt32(0)},
                     DeviceRuntime::Inlined);
    Reloads.emplace_back(Load, cast<CallInst>(Noted));
    Token =
        Token ? At.CreateBinaryIntrinsic(Intrinsic::umax, Token, Noted) : Noted;
  }
  for (const auto &[By, Token, IsCopy] : followToUses(std::move(Deferred))) {
    IRBuilder<> At(IsCopy ? By->getNextNode() : By);
    if (IsCopy)
      Runtime.call(At, "stored", At.getVoidTy(),
                   {Token, asGeneric(At, getLoadStorePointerOperand(By)),
                    At.getInt64(By->getDataLayout().getTypeStoreSize(
                        By->getAccessType())),
                    Sources.placeOf(*By)},
                   DeviceRuntime::Inlined);
    else
      Runtime.call(At, "use", At.getVoidTy(), {Token, Sources.placeOf(*By)},
                   DeviceRuntime::Inlined);
  }
  for (const auto &[Load, Call] : Reloads) {
    IRBuilder<> At(Call);
    Value *Bits = At.CreateBitCast(
        Load, At.getIntNTy(Load->getType()->getPrimitiveSizeInBits()));
    Call->setArgOperand(1,
                        At.CreateFreeze(At.CreateTrunc(Bits, At.getInt32Ty())));
  }
}

CallInst *DeviceInstrumenter::checkInline(const Planned &Item,
                                          const Origin &From) {
  IRBuilder<> At(Item.By);
  Value *Address = Runtime.call(
      At, "check", At.getPtrTy(),
      {From.Section, From.Base, asGeneric(At, *Item.Pointer), Item.Size,
       At.getInt32(Item.Flags), Sources.placeOf(*Item.By, Item.Link)},
      DeviceRuntime::Inlined);
  auto *Check = cast<CallInst>(Address);
  if (Item.Flags & layout::DefersUse) {
    Value *Token = At.CreatePtrToInt(Address, At.getInt64Ty());
    if (Item.Token)
      Item.Token->setOperand(0, Token);
    Address = Runtime.call(At, "address_in", At.getPtrTy(), {Token},
                           DeviceRuntime::Inlined);
  }
  Item.Pointer->set(At.CreatePointerBitCastOrAddrSpaceCast(
      Address, Item.Pointer->get()->getType()));
  // A skipped load gives zeros, whatever was promised of its value.
  Item.By->dropUBImplyingAttrsAndMetadata();
  Item.By->dropPoisonGeneratingMetadata();
  return Check;
}

void DeviceInstrumenter::checkBulk(const Planned &Item) {
  IRBuilder<> At(Item.By);
  auto *Bulk = dyn_cast<MemIntrinsic>(Item.By);
  Value *Length = Bulk ? Bulk->getLength() : Item.Size;
  Value *Allowed = Runtime.call(
      At, "check_range", At.getInt64Ty(),
      {asGeneric(At, Item.Base), asGeneric(At, *Item.Pointer),
       At.CreateZExt(Length, At.getInt64Ty()), At.getInt32(Item.Flags),
       Sources.placeOf(*Item.By, Item.Link)},
      DeviceRuntime::OutOfLine);
  if (!Bulk)
    return;
  // A constant length stays, so that a struct's copy remains a few moves.
  Instruction *End =
      SplitBlockAndInsertIfThen(At.CreateIsNotNull(Allowed), Bulk, false);
  Bulk->moveBefore(*End->getParent(), End->getIterator());
  if (auto *Copy = dyn_cast<MemTransferInst>(Bulk);
      Copy && Item.Writes && mayBeMapped(*baseOf(Copy->getRawSource()))) {
    At.SetInsertPoint(Copy);
    Runtime.call(At, "copied", At.getVoidTy(),
                 {asGeneric(At, Copy->getRawDest()),
                  asGeneric(At, Copy->getRawSource()), Allowed,
                  Sources.placeOf(*Copy)},
                 DeviceRuntime::OutOfLine);
  }
}

void DeviceInstrumenter::checkCall(CallBase &Call) {
  IRBuilder<> At(&Call);
  Function *Callee = Call.getCalledFunction();
  if (!Callee) {
    Runtime.call(
        At, "call", At.getVoidTy(),
        {asGeneric(At, Call.getCalledOperand()), Sources.placeOf(Call)},
        DeviceRuntime::OutOfLine);
    return;
  }
  const std::vector<ArrayArgument> Arrays = arrayArgumentsOf(Call);
  for (const auto &[Descriptor, Use] : Arrays)
    Runtime.call(At, "check_array", At.getVoidTy(),
                 {asGeneric(At, Descriptor),
                  At.getInt32(static_cast<uint32_t>(Use)),
                  Sources.placeOf(Call)},
                 DeviceRuntime::OutOfLine);
  if (!Arrays.empty())
    return;
  for (const auto &[Index, Given] : enumerate(Call.args()))
    if (Given->getType()->isPointerTy() && mayBeMapped(*baseOf(Given)))
      Runtime.call(At, "lend", At.getVoidTy(),
                   {asGeneric(At, rebuiltFlagOf(*Callee)), asGeneric(At, Given),
                    At.getInt32(Call.onlyReadsMemory(Index) ? layout::Reads
                                                            : layout::Writes),
                    Sources.placeOf(Call)},
                   DeviceRuntime::OutOfLine);
}

void DeviceInstrumenter::instrument(Function &Code, bool SharesVariables) {
  if (Code.hasExternalLinkage() && isProgramsOwn(Code) &&
      kernelNameOf(Code).empty())
    rebuiltFlagOf(Code);
  const std::vector<SweepCheck> Sweeps =
      isRaceTwin(Code) || SharesVariables ? std::vector<SweepCheck>()
                                          : versionLoops(Code, Facts, Runtime);
  const Operations Found = operationsOf(Code);
  const PostDominatorTree After(Code);
  std::vector<Planned> Plan;
  std::vector<Value *> Bases;
  std::vector<LoadInst *> OfVariables;
  for (const Access &Item : Found.Accesses) {
    if (SharesVariables && isa<LoadInst>(Item.By) && isScalarVariable(Item))
      OfVariables.push_back(cast<LoadInst>(Item.By));
    if (Value *Base = baseOf(*Item.Pointer); mayBeMapped(*Base)) {
      Plan.push_back({Item, Base, flagsFor(Item, After) | flagsOf(*Base, Code),
                      linkVariableOf(*Base)});
      AccessesBytes |= splitsWords(Item);
      if (!Plan.back().isBulk())
        Bases.push_back(Base);
    }
  }
  std::vector<std::pair<Use *, Value *>> Escapes;
  for (Use *Pointer : Found.Escapes)
    if (mayLeaveSection(**Pointer, Code.getDataLayout()))
      Escapes.emplace_back(Pointer, Bases.emplace_back(baseOf(*Pointer)));

  for (const SweepCheck &Each : Sweeps)
    Bases.push_back(Each.Base);

  checkUses(Plan, OfVariables);
  const DominatorTree Tree(Code);
  const auto Origins = resolveBases(Bases, Code, LoopInfo(Tree), Runtime);
  for (const auto &[Call, Base] : Sweeps)
    Call->setArgOperand(0, Origins.at(Base).Section);
  for (CallBase *Call : Found.Calls)
    checkCall(*Call);
  for (const auto &[Pointer, Base] : Escapes) {
    IRBuilder<> At(cast<Instruction>(Pointer->getUser()));
    Runtime.call(At, "escape", At.getVoidTy(),
                 {Origins.at(Base).Section, Origins.at(Base).Base,
                  asGeneric(At, *Pointer)},
                 DeviceRuntime::Inlined);
  }
  std::vector<CheckedLoad> Loads;
  for (const Planned &Item : Plan) {
    if (Item.isBulk()) {
      checkBulk(Item);
      continue;
    }
    CallInst *Check = checkInline(Item, Origins.at(Item.Base));
    if (auto *Load = dyn_cast<LoadInst>(Item.By); Load && Load->isSimple())
      Loads.push_back({Check, Load});
  }
  if (!isRaceTwin(Code) && !Code.hasOptNone())
    versionLoads(Loads, Runtime);
  keepVariablesInRegisters(Code);
}

} // namespace

void instrumentDevice(Module &Unit, FunctionAnalysisManager &Facts) {
  // Not only the program's own: a region can be inlined into the runtime.
  std::vector<Function *> All;
  StringSet<> SharingKernels;
  for (Function &Code : Unit)
    if (!Code.isDeclarationForLinker() && !isReductionHelper(Code)) {
      takeVariablesApart(*All.emplace_back(&Code), Facts);
      if (!kernelNameOf(Code).empty() && fillsSharedVariable(Code))
        SharingKernels.insert(kernelNameOf(Code));
    }
  RaceInstrumenter Races(Unit);
  DeviceInstrumenter Work(Unit, Facts);
  for (Function *Code : All)
    Work.instrument(*Code, SharingKernels.contains(kernelNameOf(*Code)));
  Races.addHooks();
  if (Work.AccessesBytes)
    markByteAccess(Unit);
  limitRegisters(Unit, Work.finish());
}

} // namespace ompxray::pass
