#include "HostChecks.h"

#include "FortranLibrary.h"
#include "HostLoops.h"
#include "Layout.h"
#include "LibraryCalls.h"
#include "Preparation.h"
#include "Sources.h"
#include "UnsetValues.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <set>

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

/// The reads of a variable, as offsets and sizes. False if it has other uses
/// than reads at known places and writes.
bool collectReads(Value &Pointer, int64_t Offset,
                  std::set<std::pair<int64_t, uint64_t>> &Into) {
  return all_of(Pointer.uses(), [&](Use &OfPointer) {
    auto *By = cast<Instruction>(OfPointer.getUser());
    const DataLayout &Layout = By->getDataLayout();
    if (auto *Member = dyn_cast<GetElementPtrInst>(By)) {
      APInt Step(64, 0);
      return Member->accumulateConstantOffset(Layout, Step) &&
             collectReads(*Member, Offset + Step.getSExtValue(), Into);
    }
    if (isa<LoadInst>(By) && !By->getType()->isPointerTy())
      Into.emplace(Offset, Layout.getTypeStoreSize(By->getType()));
    return isa<LoadInst>(By) || By->isLifetimeStartOrEnd() ||
           (isa<StoreInst, MemIntrinsic>(By) &&
            OfPointer.getOperandNo() == (isa<StoreInst>(By) ? 1 : 0));
  });
}

/// Returns the end of a block that runs if Condition holds.
Instruction *rarely(Value *Condition, Instruction *Before) {
  return SplitBlockAndInsertIfThen(
      Condition, Before, false,
      MDBuilder(Before->getContext()).createUnlikelyBranchWeights());
}

/// Those of layout::HostCells that an operation springs.
enum class Traps : uint8_t { OfRead, OfWrite, All };

class HostInstrumenter {
public:
  explicit HostInstrumenter(Function &Code) : Code(Code) {}

  void run(FunctionAnalysisManager &Facts);

private:
  bool mayBeMappedOnHost(Value *Pointer);
  Value *callHook(Instruction *Before, const Instruction &For, StringRef Name,
                  ArrayRef<Value *> Arguments);
  void checkSweep(const HoistedAccess &Sweep, bool IsUncertain);
  /// Returns the token of a read that Defers its use.
  Value *check(const Access &Item, bool Defers);
  bool checkCopiedMembers(const Access &Item);
  /// Returns the end of a block that runs if the pointer's line has traps.
  Instruction *ifTrapped(Instruction *Before, Value *Pointer, Traps Kind);
  void checkCall(CallBase &Call);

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
Value *HostInstrumenter::callHook(Instruction *Before, const Instruction &For,
                                  StringRef Name, ArrayRef<Value *> Arguments) {
  IRBuilder<> At(Before);
  const auto Parameters =
      map_to_vector(Arguments, [](Value *Given) { return Given->getType(); });
  CallInst *Call =
      At.CreateCall(Code.getParent()->getOrInsertFunction(
                        ("ompxray_" + Name).str(),
                        FunctionType::get(Name == "host_copy" ? At.getInt64Ty()
                                                              : At.getVoidTy(),
                                          Parameters, false)),
                    Arguments);
  if (const DILocation *Where = locationOf(For))
    Call->setDebugLoc(DILocation::get(Code.getContext(), Where->getLine(),
                                      columnOf(For), Where->getScope(),
                                      Where->getInlinedAt()));
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::NoMerge);
  return Call;
}

void HostInstrumenter::checkSweep(const HoistedAccess &Sweep,
                                  bool IsUncertain) {
  const auto &[Item, Begin, Size, Before] = Sweep;
  if (Item.Writes)
    callHook(Before, *Item.By, "host_write", {Begin, Size});
  else if (!IsUncertain && mayBeUsed(*cast<LoadInst>(Item.By)))
    callHook(Before, *Item.By, "host_sweep", {Begin, Size, Item.Size});
  else
    callHook(Before, *Item.By, "host_copy", {Begin, Size});
}

/// Unoptimized code copies all of a struct, whichever members it goes on to
/// use.
bool HostInstrumenter::checkCopiedMembers(const Access &Item) {
  auto *Copy = dyn_cast<MemTransferInst>(Item.By);
  std::set<std::pair<int64_t, uint64_t>> Members;
  if (!Copy || !Item.Reads || !Item.fixedSize() ||
      !isa<AllocaInst>(Copy->getRawDest()) ||
      !collectReads(*Copy->getRawDest(), 0, Members))
    return false;
  IRBuilder<> At(Copy);
  for (const auto &[Offset, Size] : Members)
    if (Offset >= 0 && Offset + Size <= Item.fixedSize())
      callHook(Copy, *Copy, "host_copy",
               {At.CreatePtrAdd(*Item.Pointer, At.getInt64(Offset)),
                At.getInt64(Size)});
  return true;
}

Value *HostInstrumenter::check(const Access &Item, bool Defers) {
  const bool IsInOneLine =
      Item.fixedSize() != 0 &&
      Item.fixedSize() <= std::max<uint64_t>(Item.Alignment.value(), 8);
  Instruction *Before =
      IsInOneLine ? ifTrapped(Item.By, *Item.Pointer,
                              Item.Writes ? Traps::OfWrite : Traps::OfRead)
                  : Item.By;
  Value *Size = IRBuilder<>(Before).CreateZExt(
      Item.Size, Type::getInt64Ty(Code.getContext()));
  Value *Token = Item.Reads ? callHook(Before, *Item.By,
                                       Defers ? "host_copy" : "host_read",
                                       {*Item.Pointer, Size})
                            : nullptr;
  if (Item.Writes)
    callHook(Before, *Item.By, "host_write", {*Item.Pointer, Size});
  if (!Defers || !IsInOneLine)
    return Token;
  IRBuilder<> At(Item.By);
  PHINode *Joined = At.CreatePHI(At.getInt64Ty(), 2);
  Joined->addIncoming(Token, Before->getParent());
  Joined->addIncoming(At.getInt64(0),
                      Before->getParent()->getSinglePredecessor());
  return Joined;
}

Instruction *HostInstrumenter::ifTrapped(Instruction *Before, Value *Pointer,
                                         Traps Kind) {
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
  LoadInst *Bits = At.CreateAlignedLoad(
      At.getIntNTy(Kind == Traps::All ? 64 : 32),
      At.CreatePtrAdd(Cell, At.getInt64(Kind == Traps::OfRead ? 2 : 0)),
      Align(2));
  Bits->setNoSanitizeMetadata();
  return rarely(At.CreateIsNotNull(Kind == Traps::OfWrite
                                       ? Bits
                                       : At.CreateAnd(Bits, Kind == Traps::All
                                                                ? 0xff'ffff'ffff
                                                                : 0xff'ffff)),
                Before);
}

void HostInstrumenter::checkCall(CallBase &Call) {
  const std::vector<ArrayArgument> Arrays = arrayArgumentsOf(Call);
  for (const auto &[Descriptor, Use] : Arrays)
    callHook(
        &Call, Call, "host_array",
        {Descriptor, IRBuilder<>(&Call).getInt32(static_cast<uint32_t>(Use))});
  const auto Hook = [&](Instruction *Before, StringRef Name,
                        ArrayRef<Value *> Arguments) {
    callHook(Before, Call, Name, Arguments);
  };
  if (!Arrays.empty() || checkLibraryCall(Call, Hook))
    return;
  const Function *Callee = Call.getCalledFunction();
  for (const auto &[Index, Given] : enumerate(Call.args())) {
    const bool MayWrite = !Call.onlyReadsMemory(Index);
    if (Given->getType()->isPointerTy() && mayBeMappedOnHost(Given) &&
        (MayWrite || !Callee || Callee->isDeclaration()))
      callHook(ifTrapped(&Call, Given, Traps::All), Call,
               MayWrite ? "host_lend" : "host_show",
               {Given, Call.getCalledOperand()});
  }
}

void HostInstrumenter::run(FunctionAnalysisManager &Facts) {
  removeUnreachableBlocks(Code);
  Facts.invalidate(Code, PreservedAnalyses::none());
  Operations Found = operationsOf(Code);
  // The two sides of a mapping are meant to differ in their pointers.
  erase_if(Found.Accesses, [this](const Access &Item) {
    const auto *Load = dyn_cast<LoadInst>(Item.By);
    return (Load &&
            (Load->getType()->isPointerTy() || isPartialUpdate(*Load))) ||
           !mayBeMappedOnHost(*Item.Pointer);
  });
  erase_if(Found.Accesses,
           [this](const Access &Item) { return checkCopiedMembers(Item); });

  // A load whose use is uncertain needs a token, so its check stays beside it.
  const PostDominatorTree After(Code);
  std::vector<Access> Uncertain;
  SmallPtrSet<const Instruction *, 8> IsUncertain;
  for (const Access &Item : Found.Accesses)
    if (const auto *Load = dyn_cast<LoadInst>(Item.By);
        Load && mayBeUsed(*Load) && !isCertainlyUsed(*Load, After))
      IsUncertain.insert(Uncertain.emplace_back(Item).By);
  for (const HoistedAccess &Sweep : hoistFromLoops(Found.Accesses, Code, Facts))
    checkSweep(Sweep, IsUncertain.contains(Sweep.Original.By));

  Tokens Deferred;
  for (const Access &Item : Uncertain)
    Deferred[Item.By] = check(Item, true);
  for (const auto &[By, Token, IsCopy] : followToUses(std::move(Deferred)))
    if (!IsCopy)
      callHook(rarely(IRBuilder<>(By).CreateIsNeg(Token), By), *By, "host_use",
               Token);
  for (const Access &Item : Found.Accesses) {
    const auto *Load = dyn_cast<LoadInst>(Item.By);
    if (!IsUncertain.contains(Item.By))
      check(Item, Load ? !mayBeUsed(*Load) : !Item.Writes);
  }
  for (CallBase *Call : Found.Calls)
    checkCall(*Call);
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
