#include "compiler/pass/device/DeviceChecks.h"

#include "Layout.h"
#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/device/DeviceLoops.h"
#include "compiler/pass/device/QuietVersions.h"
#include "compiler/pass/device/RegisterLimits.h"
#include "compiler/pass/fortran/FortranLibrary.h"
#include "compiler/pass/races/RaceAccesses.h"
#include "compiler/pass/races/RaceTwins.h"
#include "compiler/pass/sections/Origins.h"
#include "compiler/pass/unset/UnsetFlow.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// As in p++, for a pointer that lies in memory.
bool stepsInPlace(const Use &Pointer, const Value &Base) {
  const auto *Store = dyn_cast<StoreInst>(Pointer.getUser());
  const auto *Load = dyn_cast<LoadInst>(&Base);
  // Unoptimized code may compute the place twice.
  return Store && Load && Pointer != Load &&
         (Store->getPointerOperand() == Load->getPointerOperand() ||
          Store->getFunction()->hasOptNone());
}

/// The address of a member stays with its object.
bool mayLeaveSection(const Use &Pointer, const DataLayout &Layout) {
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base = baseOf(Pointer);
  return mayBeMapped(*Base) && !isa<Constant>(Base) &&
         (Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true) !=
              Base ||
          Offset.isNegative() || stepsInPlace(Pointer, *Base));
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

class DeviceInstrumenter final : public UnsetRuntime {
public:
  DeviceInstrumenter(Module &Unit, FunctionAnalysisManager &Facts)
      : Runtime(Unit), Sources(Unit), Facts(Facts) {}

  void instrument(Function &Code);
  std::vector<Function *> finish() { return Runtime.link(); }

  Value *call(IRBuilder<> &At, const Instruction &For, StringRef Name,
              Type *Result, ArrayRef<Value *> Arguments) override;
  Value *isActive(IRBuilder<> &At) override;
  /// Nothing tells of a function that is called through a pointer.
  Value *isRebuilt(IRBuilder<> &At, Value &Callee) override {
    auto *Known = dyn_cast<Function>(&Callee);
    return Known ? At.CreateIsNotNull(
                       At.CreateLoad(At.getInt8Ty(), rebuiltFlagOf(*Known)))
                 : At.getTrue();
  }
  Memory memoryAt(Value *Pointer) override;
  bool isUse(StoreInst &Store) override;
  void notePartlyUnsetStore() override { AccessesBytes = true; }
  bool avoidsBranches() override { return IsLongForCpu; }
  bool hasQuietVersions() override { return GetsQuietVersions; }

  bool AccessesBytes = false;

private:
  struct Planned : Access {
    Value *Base;
    uint32_t Flags;
    StringRef Link;

    bool isBulk() const {
      return isa<MemIntrinsic>(By) || fixedSize() > layout::LineSize;
    }
  };

  static uint32_t flagsFor(const Access &Item);
  void followUnset(Function &Code, const LoadTokens &Tokens);
  /// Token, unless it is null, gets that of a load.
  CallInst *check(const Planned &Item, const Origin &From, Instruction *Token);
  void checkBulk(const Planned &Item);
  void checkCall(CallBase &Call);

  DeviceRuntime Runtime;
  SourceTable Sources;
  FunctionAnalysisManager &Facts;
  UnsetArguments Arguments;
  // Of the current function.
  Value *Unmapped = nullptr;
  CheckCode Added;
  bool IsLongForCpu = false, GetsQuietVersions = false;
};

uint32_t DeviceInstrumenter::flagsFor(const Access &Item) {
  uint32_t Flags = Item.Writes ? layout::Writes : 0U;
  const auto *Load = dyn_cast<LoadInst>(Item.By);
  if (Item.Reads)
    Flags |= layout::Reads;
  if (!Item.Writes || (Item.Reads && isBlindUpdate(*Item.By)))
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

Value *DeviceInstrumenter::call(IRBuilder<> &At, const Instruction &For,
                                StringRef Name, Type *Result,
                                ArrayRef<Value *> Arguments) {
  SmallVector<Value *> All;
  for (Value *Given : Arguments)
    All.push_back(Given->getType()->isPointerTy() ? asGeneric(At, Given)
                                                  : Given);
  All.push_back(Sources.placeOf(For));
  return Runtime.call(At, ("unset_" + Name).str(), Result, All,
                      DeviceRuntime::OutOfLine);
}

Value *DeviceInstrumenter::isActive(IRBuilder<> &At) {
  if (!Unmapped) {
    IRBuilder<> Entry(&*At.GetInsertBlock()
                            ->getParent()
                            ->front()
                            .getFirstNonPHIOrDbgOrAlloca());
    Unmapped = Runtime.call(Entry, "unmapped", At.getPtrTy(), {},
                            DeviceRuntime::Inlined);
  }
  Value *HasNotes = Runtime.call(At, "has_unset", At.getInt32Ty(), Unmapped,
                                 DeviceRuntime::Inlined);
  Added.Questions.insert(HasNotes);
  return At.CreateIsNotNull(HasNotes);
}

// clang's own variables, such as a loop's bounds, start with a dot.
UnsetRuntime::Memory DeviceInstrumenter::memoryAt(Value *Pointer) {
  const Value *Base = baseOf(Pointer);
  if (mayBeMapped(*Base))
    return Memory::Checked;
  const auto *Global = dyn_cast<GlobalVariable>(Base);
  const auto *Parameter = dyn_cast<Argument>(Base);
  const bool IsProgramsVariable =
      Global      ? !Global->isConstant()
      : Parameter ? Parameter->hasPassPointeeByValueCopyAttr()
                  : isa<Instruction>(Base);
  return IsProgramsVariable && !Base->getName().starts_with(".")
             ? Memory::Unchecked
             : Memory::Ignored;
}

/// A GPU's printf takes its arguments in a struct.
bool DeviceInstrumenter::isUse(StoreInst &Store) {
  const auto *Variable =
      dyn_cast<AllocaInst>(baseOf(Store.getPointerOperand()));
  const auto *Of =
      Variable ? dyn_cast<StructType>(Variable->getAllocatedType()) : nullptr;
  return Of && Of->hasName() && Of->getName().starts_with("printf_args");
}

void DeviceInstrumenter::followUnset(Function &Code, const LoadTokens &Tokens) {
  const auto IsFlow = [](const Instruction &Step) {
    return isa<PHINode>(Step) || Step.isTerminator();
  };
  DenseSet<const Instruction *> Own;
  for (const Instruction &Step : make_filter_range(instructions(Code), IsFlow))
    Own.insert(&Step);
  for (LoadInst *Load :
       followUnsetValues(Code, Tokens, *this, Arguments, Facts))
    Added.ShadowLoads.insert(Load);
  for (Instruction &Step : make_filter_range(instructions(Code), IsFlow))
    if (!Own.contains(&Step))
      Added.Flow.insert(&Step);
}

CallInst *DeviceInstrumenter::check(const Planned &Item, const Origin &From,
                                    Instruction *Token) {
  IRBuilder<> At(Item.By);
  Value *Address = asGeneric(At, *Item.Pointer);
  const bool IsInline = !Item.Writes && isRaceTwin(*Item.By->getFunction());
  auto *Check = cast<CallInst>(Runtime.call(
      At, IsInline ? "check_load" : "check", At.getInt64Ty(),
      {From.Section, From.Base, Address, Item.Size, At.getInt32(Item.Flags),
       Sources.placeOf(*Item.By, Item.Link)},
      IsInline ? DeviceRuntime::Inlined : DeviceRuntime::OutOfLine));
  Added.Questions.insert(Check);
  Value *Substitute = Check;
  if (!Item.Writes) {
    Value *IsToken = At.CreateICmpUGE(
        Check, At.getInt64(uint64_t{1} << layout::TokenBytesShift));
    Substitute = At.CreateSelect(IsToken, At.getInt64(0), Check);
    if (Token)
      Token->setOperand(0, At.CreateXor(Check, Substitute));
  }
  Address = At.CreateSelect(At.CreateIsNull(Substitute), Address,
                            At.CreateIntToPtr(Substitute, Address->getType()));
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
    if (Use != fortran::ArrayUse::CopyFront)
      Runtime.call(At, "check_array", At.getVoidTy(),
                   {asGeneric(At, Descriptor),
                    At.getInt32(static_cast<uint32_t>(Use)),
                    Sources.placeOf(Call)},
                   DeviceRuntime::OutOfLine);
  if (!Arrays.empty())
    return;
  for (const auto &[Index, Given] : enumerate(Call.args()))
    if (Given->getType()->isPointerTy() && mayBeMapped(*baseOf(Given)))
      Runtime.call(At, "pass_pointer", At.getVoidTy(),
                   {asGeneric(At, rebuiltFlagOf(*Callee)), asGeneric(At, Given),
                    At.getInt32(Call.onlyReadsMemory(Index) ? layout::Reads
                                                            : layout::Writes),
                    Sources.placeOf(Call)},
                   DeviceRuntime::OutOfLine);
}

void DeviceInstrumenter::instrument(Function &Code) {
  Unmapped = nullptr;
  Added = {};
  if (Code.hasExternalLinkage() && isProgramsOwn(Code) &&
      kernelNameOf(Code).empty())
    rebuiltFlagOf(Code);
  const std::vector<SweepCheck> Sweeps =
      isRaceTwin(Code) ? std::vector<SweepCheck>()
                       : versionLoops(Code, Facts, Runtime, *this);
  // The questions about the arguments will come before the one that is there.
  Unmapped = nullptr;
  const Operations Found = operationsOf(Code);
  IsLongForCpu = Found.areMany() && isForCpu(*Code.getParent());
  if (IsLongForCpu && Sweeps.empty())
    stopOptimizing(Code);
  GetsQuietVersions = !isRaceTwin(Code) && !Code.hasOptNone() && !IsLongForCpu;
  std::vector<Planned> Plan;
  std::vector<Value *> Bases;
  LoadTokens Tokens;
  for (const Access &Item : Found.Accesses)
    if (Value *Base = baseOf(*Item.Pointer); mayBeMapped(*Base)) {
      Plan.push_back({Item, Base, flagsFor(Item) | flagsOf(*Base, Code),
                      linkVariableOf(*Base)});
      AccessesBytes |= splitsWords(Item);
      if (!Plan.back().isBulk())
        Bases.push_back(Base);
      if (auto *Load = dyn_cast<LoadInst>(Item.By))
        addTokenFor(*Load, Tokens);
    }
  std::vector<std::pair<Use *, Value *>> Escapes;
  for (Use *Pointer : Found.Escapes)
    if (mayLeaveSection(*Pointer, Code.getDataLayout()))
      Escapes.emplace_back(Pointer, Bases.emplace_back(baseOf(*Pointer)));

  for (const SweepCheck &Each : Sweeps)
    Bases.push_back(Each.Base);

  followUnset(Code, Tokens);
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
  CheckedAccesses Checked;
  for (const Planned &Item : Plan) {
    if (Item.isBulk()) {
      checkBulk(Item);
      continue;
    }
    CallInst *Check = check(Item, Origins.at(Item.Base),
                            Tokens.lookup(dyn_cast<LoadInst>(Item.By)));
    Checked[Check] = {Item.By, Check, Item.fixedSize(), Item.Reads,
                      Item.Writes};
  }
  if (GetsQuietVersions)
    addQuietVersions(Code, Added, Checked, Runtime, *this);
}

} // namespace

void instrumentDevice(Module &Unit, FunctionAnalysisManager &Facts) {
  // Not only the program's own: a region can be inlined into the runtime.
  std::vector<Function *> All;
  for (Function &Code : Unit)
    if (!Code.isDeclarationForLinker() && !isReductionHelper(Code) &&
        !isLimitingKernel(Code)) {
      takeVariablesApart(*All.emplace_back(&Code), Facts);
      unmarkVisibleVariables(Code);
    }
  RegisterLimits Limits(Unit);
  RaceInstrumenter Races(Unit);
  DeviceInstrumenter Work(Unit, Facts);
  for (Function *Code : callersFirst(All))
    Work.instrument(*Code);
  Races.addHooks();
  removeMarks(Unit);
  if (Work.AccessesBytes)
    markByteAccess(Unit);
  Limits.apply(Work.finish());
}

} // namespace ompxray::pass
