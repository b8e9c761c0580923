#include "DeviceChecks.h"

#include "Accesses.h"
#include "Layout.h"
#include "Origins.h"
#include "Preparation.h"
#include "RegisterLimits.h"
#include "UnsetValues.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Without this, every pointer of an unoptimized function comes from a load.
void keepVariablesInRegisters(Function &Code) {
  std::vector<AllocaInst *> Variables;
  for (Instruction &Step : Code.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Tree(Code);
  PromoteMemToReg(Variables, Tree);
}

/// A byte that is 1 if the function was rebuilt. Each caller has a weak 0, and
/// the function's own file replaces it.
GlobalVariable *rebuiltFlagOf(Function &Code) {
  Module &Unit = *Code.getParent();
  const std::string Name = ("__ompxray_rebuilt_" + Code.getName()).str();
  if (GlobalVariable *Known = Unit.getNamedGlobal(Name))
    return Known;
  Type *Byte = Type::getInt8Ty(Unit.getContext());
  auto *Flag =
      new GlobalVariable(Unit, Byte, false,
                         Code.isDeclaration() ? GlobalValue::WeakAnyLinkage
                                              : GlobalValue::ExternalLinkage,
                         ConstantInt::get(Byte, !Code.isDeclaration()), Name);
  Flag->setVisibility(GlobalValue::HiddenVisibility);
  return Flag;
}

Value *asGeneric(IRBuilder<> &At, Value *Pointer) {
  return At.CreatePointerBitCastOrAddrSpaceCast(Pointer, At.getPtrTy());
}

class DeviceInstrumenter {
public:
  explicit DeviceInstrumenter(Module &Unit) : Runtime(Unit), Sources(Unit) {}

  void instrument(Function &Code);
  std::vector<Function *> finish() { return Runtime.link(); }

private:
  struct Planned : Access {
    Value *Base;
    uint32_t Flags;

    bool isBulk() const {
      return isa<MemIntrinsic>(By) || fixedSize() > layout::LineSize;
    }
  };

  static uint32_t flagsFor(const Access &Item);
  void checkInline(const Planned &Item, const Origin &From, Tokens &Deferred);
  void checkBulk(const Planned &Item);
  void checkCall(CallBase &Call);

  DeviceRuntime Runtime;
  SourceTable Sources;
};

uint32_t DeviceInstrumenter::flagsFor(const Access &Item) {
  uint32_t Flags = Item.Writes ? layout::Writes : 0U;
  const auto *Load = dyn_cast<LoadInst>(Item.By);
  if (Item.Reads)
    Flags |= layout::Reads;
  if (Load ? isPartialUpdate(*Load) || !isUsedAtOnce(*Load) : !Item.Writes)
    Flags |= layout::DefersUse;
  if (Item.Alignment.value() >= Item.fixedSize() && Item.fixedSize() <= 16)
    Flags |= layout::InOneLine;
  return Flags;
}

void DeviceInstrumenter::checkInline(const Planned &Item, const Origin &From,
                                     Tokens &Deferred) {
  IRBuilder<> At(Item.By);
  Value *Address = Runtime.call(
      At, "check", At.getPtrTy(),
      {From.Section, From.Base, asGeneric(At, *Item.Pointer), Item.Size,
       At.getInt32(Item.Flags), Sources.placeOf(*Item.By)},
      DeviceRuntime::Inlined);
  if (Item.Flags & layout::DefersUse) {
    if (!isPartialUpdate(*cast<LoadInst>(Item.By)))
      Deferred.insert({Item.By, Address});
    Address = Runtime.call(At, "address_in", At.getPtrTy(), {Address},
                           DeviceRuntime::Inlined);
  }
  Item.Pointer->set(At.CreatePointerBitCastOrAddrSpaceCast(
      Address, Item.Pointer->get()->getType()));
  // A skipped load gives zeros, whatever was promised of its value.
  Item.By->dropUBImplyingAttrsAndMetadata();
  Item.By->dropPoisonGeneratingMetadata();
}

void DeviceInstrumenter::checkBulk(const Planned &Item) {
  IRBuilder<> At(Item.By);
  auto *Bulk = dyn_cast<MemIntrinsic>(Item.By);
  Value *Length = Bulk ? Bulk->getLength() : Item.Size;
  Value *Allowed =
      Runtime.call(At, "check_range", At.getInt64Ty(),
                   {asGeneric(At, Item.Base), asGeneric(At, *Item.Pointer),
                    At.CreateZExt(Length, At.getInt64Ty()),
                    At.getInt32(Item.Flags), Sources.placeOf(*Item.By)},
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
                  asGeneric(At, Copy->getRawSource()), Allowed},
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
  for (const auto &[Index, Given] : enumerate(Call.args()))
    if (Given->getType()->isPointerTy() && mayBeMapped(*baseOf(Given)))
      Runtime.call(At, "lend", At.getVoidTy(),
                   {asGeneric(At, rebuiltFlagOf(*Callee)), asGeneric(At, Given),
                    At.getInt32(Call.onlyReadsMemory(Index) ? layout::Reads
                                                            : layout::Writes),
                    Sources.placeOf(Call)},
                   DeviceRuntime::OutOfLine);
}

void DeviceInstrumenter::instrument(Function &Code) {
  if (Code.hasExternalLinkage() && isProgramsOwn(Code) &&
      kernelNameOf(Code).empty())
    rebuiltFlagOf(Code);
  removeUnreachableBlocks(Code);
  keepVariablesInRegisters(Code);
  const Operations Found = operationsOf(Code);
  std::vector<Planned> Plan;
  std::vector<Value *> Bases;
  for (const Access &Item : Found.Accesses)
    if (Value *Base = baseOf(*Item.Pointer); mayBeMapped(*Base)) {
      Plan.push_back({Item, Base, flagsFor(Item) | flagsOf(*Base, Code)});
      if (!Plan.back().isBulk())
        Bases.push_back(Base);
    }
  const DominatorTree Tree(Code);
  const auto Origins = resolveBases(Bases, Code, LoopInfo(Tree), Runtime);
  for (CallBase *Call : Found.Calls)
    checkCall(*Call);
  Tokens Deferred;
  for (const Planned &Item : Plan)
    if (Item.isBulk())
      checkBulk(Item);
    else
      checkInline(Item, Origins.at(Item.Base), Deferred);
  followToUses(std::move(Deferred), Runtime, Sources);
  keepVariablesInRegisters(Code);
}

} // namespace

void instrumentDevice(Module &Unit) {
  DeviceInstrumenter Work(Unit);
  // Not only the program's own: a region can be inlined into the runtime.
  for (Function *Code : to_vector(make_pointer_range(Unit)))
    if (!Code->isDeclarationForLinker())
      Work.instrument(*Code);
  limitRegisters(Unit, Work.finish());
}

} // namespace ompxray::pass
