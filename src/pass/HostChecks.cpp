#include "HostChecks.h"

#include "HostLoops.h"
#include "Layout.h"
#include "Preparation.h"
#include "Sources.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Mapping a local variable takes its address.
bool addressEscapes(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &OfPointer) {
    const User *By = OfPointer.getUser();
    if (isa<GetElementPtrInst>(By))
      return addressEscapes(*By);
    return isa<StoreInst>(By) ? OfPointer.getOperandNo() == 0
                              : !isa<LoadInst, IntrinsicInst, ICmpInst>(By);
  });
}

class HostInstrumenter {
public:
  explicit HostInstrumenter(Function &Code) : Code(Code) {}

  void run(FunctionAnalysisManager &Facts);

private:
  bool mayBeMappedOnHost(Value *Pointer);
  void callHook(Instruction *Before, const Instruction &For, StringRef Name,
                ArrayRef<Value *> Arguments);
  void callHook(Instruction *Before, const Access &Item, Value *Begin,
                Value *Size);
  /// Returns the end of a block that runs if the pointer's line has traps.
  Instruction *ifTrapped(Instruction *Before, Value *Pointer, bool Writes);
  void lendArguments(CallBase &Call);

  Function &Code;
  DenseMap<const Value *, bool> Escapes;
  Value *Cells = nullptr, *Mask = nullptr;
};

bool HostInstrumenter::mayBeMappedOnHost(Value *Pointer) {
  const Value *Base = baseOf(Pointer);
  if (Pointer->getType()->getPointerAddressSpace() != 0 ||
      Pointer->isSwiftError())
    return false;
  if (const auto *Global = dyn_cast<GlobalVariable>(Base))
    return !Global->isConstant();
  if (!isa<AllocaInst>(Base))
    return !isa<Constant>(Base);
  if (Base->getName().starts_with(".offload_") ||
      Base->getName().starts_with("kernel_args"))
    return false;
  const auto [Entry, IsNew] = Escapes.try_emplace(Base);
  if (IsNew)
    Entry->second = addressEscapes(*Base);
  return Entry->second;
}

// The library takes the line from the return address.
void HostInstrumenter::callHook(Instruction *Before, const Instruction &For,
                                StringRef Name, ArrayRef<Value *> Arguments) {
  IRBuilder<> At(Before);
  CallInst *Call =
      At.CreateCall(Code.getParent()->getOrInsertFunction(
                        ("ompxray_host_" + Name).str(), At.getVoidTy(),
                        Arguments[0]->getType(), Arguments[1]->getType()),
                    Arguments);
  Call->setDebugLoc(const_cast<DILocation *>(locationOf(For)));
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::NoMerge);
}

void HostInstrumenter::callHook(Instruction *Before, const Access &Item,
                                Value *Begin, Value *Size) {
  Size =
      IRBuilder<>(Before).CreateZExt(Size, Type::getInt64Ty(Code.getContext()));
  const auto *Load = dyn_cast<LoadInst>(Item.By);
  const bool OnlyCopies = Load ? all_of(Load->uses(), isCopy) : !Item.Writes;
  if (Item.Reads)
    callHook(Before, *Item.By, OnlyCopies ? "copy" : "read", {Begin, Size});
  if (Item.Writes)
    callHook(Before, *Item.By, "write", {Begin, Size});
}

Instruction *HostInstrumenter::ifTrapped(Instruction *Before, Value *Pointer,
                                         bool Writes) {
  IRBuilder<> At(&*Code.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (!Cells) {
    Value *Both = Code.getParent()->getOrInsertGlobal(
        "ompxray_host_cells", ArrayType::get(At.getInt64Ty(), 2));
    Cells = At.CreateLoad(At.getPtrTy(), Both);
    Mask = At.CreateLoad(At.getInt64Ty(),
                         At.CreateConstGEP1_32(At.getInt64Ty(), Both, 1));
  }
  At.SetInsertPoint(Before);
  Value *Cell = At.CreatePtrAdd(
      Cells,
      At.CreateAnd(
          At.CreateLShr(At.CreatePtrToInt(Pointer, At.getInt64Ty()), 3), Mask));
  Value *Traps = At.CreateAlignedLoad(
      At.getInt32Ty(), At.CreatePtrAdd(Cell, At.getInt64(Writes ? 0 : 2)),
      Align(2));
  cast<Instruction>(Traps)->setNoSanitizeMetadata();
  return SplitBlockAndInsertIfThen(
      At.CreateIsNotNull(Writes ? Traps : At.CreateAnd(Traps, 0xffffff)),
      Before, false, MDBuilder(At.getContext()).createUnlikelyBranchWeights());
}

void HostInstrumenter::lendArguments(CallBase &Call) {
  for (const auto &[Index, Given] : enumerate(Call.args()))
    if (Given->getType()->isPointerTy() && !Call.onlyReadsMemory(Index) &&
        mayBeMappedOnHost(Given))
      callHook(ifTrapped(&Call, Given, true), Call, "lend",
               {Given, Call.getCalledOperand()});
}

void HostInstrumenter::run(FunctionAnalysisManager &Facts) {
  Operations Found = operationsOf(Code);
  // The two sides of a mapping are meant to differ in their pointers.
  erase_if(Found.Accesses, [this](const Access &Item) {
    const auto *Load = dyn_cast<LoadInst>(Item.By);
    return (Load &&
            (Load->getType()->isPointerTy() || isPartialUpdate(*Load))) ||
           !mayBeMappedOnHost(*Item.Pointer);
  });
  for (const HoistedAccess &Sweep : hoistFromLoops(Found.Accesses, Code, Facts))
    callHook(Sweep.Before, Sweep.Original, Sweep.Begin, Sweep.Size);
  for (const Access &Item : Found.Accesses) {
    const bool IsInOneLine =
        Item.fixedSize() != 0 &&
        Item.fixedSize() <= std::max<uint64_t>(Item.Alignment.value(), 8);
    callHook(IsInOneLine ? ifTrapped(Item.By, *Item.Pointer, Item.Writes)
                         : Item.By,
             Item, *Item.Pointer, Item.Size);
  }
  for (CallBase *Call : Found.Calls)
    lendArguments(*Call);
  Facts.invalidate(Code, PreservedAnalyses::none());
}

/// Twice, so that the function keeps its alignment.
void markAsRebuilt(Function &Code) {
  if (!Code.hasPrefixData() &&
      !Code.hasMetadata(LLVMContext::MD_func_sanitize) &&
      !Code.hasFnAttribute("patchable-function-prefix") &&
      Code.getAlign().valueOrOne() <= 16)
    Code.setPrefixData(ConstantDataArray::get(
        Code.getContext(),
        ArrayRef({layout::RebuiltMark, layout::RebuiltMark})));
}

} // namespace

void instrumentHost(Module &Unit, FunctionAnalysisManager &Facts) {
  for (Function *Code : to_vector(make_pointer_range(Unit)))
    if (!Code->isDeclarationForLinker() && isProgramsOwn(*Code)) {
      HostInstrumenter(*Code).run(Facts);
      markAsRebuilt(*Code);
    }
}

} // namespace ompxray::pass
