#include "compiler/pass/host/HostChecks.h"

#include "HostCells.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/fortran/FortranLibrary.h"
#include "compiler/pass/host/HostLoops.h"
#include "compiler/pass/host/HostNests.h"
#include "compiler/pass/host/LibraryCalls.h"
#include "compiler/pass/unset/UnsetFlow.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <set>

using namespace llvm;

namespace ompxray::pass {
namespace {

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

/// Whether anything but a copy can become of it.
bool mayBeUsed(const LoadInst &Load) { return !all_of(Load.uses(), isCopy); }

/// Whether clang builds the arguments of a construct there.
bool isForRuntime(const Value &Base) {
  return isa<AllocaInst>(Base) && (Base.getName().starts_with(".offload_") ||
                                   Base.getName().starts_with("kernel_args"));
}

/// The traps of a layout::HostCell that an operation springs.
enum class Traps : uint8_t { OfRead, OfWrite, All };

class HostInstrumenter final : public UnsetRuntime {
public:
  explicit HostInstrumenter(Function &Code)
      : Code(Code), IsFallback(!kernelNameOf(Code).empty()) {}

  void run(FunctionAnalysisManager &Facts, UnsetArguments &Arguments);

  Value *call(IRBuilder<> &At, const Instruction &For, StringRef Name,
              Type *Result, ArrayRef<Value *> Arguments) override {
    if (const auto *Store = dyn_cast<StoreInst>(&For);
        Store && Name == "use" && isForRuntime(*baseOf(Store->getOperand(1))))
      Name = "hand_over";
    return callHook(At, For, ("unset_" + Name).str(), Result, Arguments);
  }
  Value *isActive(IRBuilder<> &At) override;
  Value *isRebuilt(IRBuilder<> &At, Value &Callee) override {
    return At.CreateIsNotNull(callHook(At, *At.GetInsertPoint(), "is_rebuilt",
                                       At.getInt32Ty(), &Callee));
  }
  Memory memoryAt(Value *Pointer) override {
    return mayBeMappedOnHost(Pointer) ? Memory::Checked : Memory::Ignored;
  }
  /// The second is for a scalar that a kernel gets by value.
  bool isUse(StoreInst &Store) override {
    return Store.isVolatile() ||
           isForRuntime(*baseOf(Store.getPointerOperand()));
  }
  bool avoidsBranches() override { return IsFallback; }

private:
  bool mayBeMappedOnHost(Value *Pointer);
  Operations checkedOperations();
  void versionLoops(FunctionAnalysisManager &Facts);
  void followMoves(const Operations &Found);
  Value *callHook(IRBuilder<> &At, const Instruction &For, StringRef Name,
                  Type *Result, ArrayRef<Value *> Arguments);
  /// For a hook that returns a token, or nothing.
  Value *callHook(Instruction *Before, const Instruction &For, StringRef Name,
                  ArrayRef<Value *> Arguments);
  void checkSweep(const HoistedAccess &Sweep, Instruction *Before);
  /// Token, unless it is null, gets that of a load.
  void check(const Access &Item, bool MayOnlyCopy, Instruction *Token);
  bool checkCopiedMembers(const Access &Item);
  /// Returns the end of a block that runs if the pointer's line has traps.
  Instruction *ifTrapped(Instruction *Before, Value *Pointer, Traps Kind);
  void checkCall(CallBase &Call, const TargetLibraryInfo &Library);

  Function &Code;
  /// The host's version of a target region seldom runs, so its checks are
  /// calls, which compile quickly.
  bool IsFallback;
  DenseMap<const Value *, bool> IsPrivate;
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
  if (isForRuntime(*Base))
    return false;
  const auto [Entry, IsNew] = IsPrivate.try_emplace(Base);
  if (IsNew)
    Entry->second = isPrivateToFunction(*cast<AllocaInst>(Base));
  return !Entry->second;
}

Value *HostInstrumenter::isActive(IRBuilder<> &At) {
  LoadInst *Flag = At.CreateLoad(At.getInt8Ty(),
                                 Code.getParent()->getOrInsertGlobal(
                                     "ompxray_unset_active", At.getInt8Ty()));
  Flag->setNoSanitizeMetadata();
  return At.CreateIsNotNull(Flag);
}

Value *HostInstrumenter::callHook(Instruction *Before, const Instruction &For,
                                  StringRef Name, ArrayRef<Value *> Arguments) {
  IRBuilder<> At(Before);
  return callHook(At, For, Name,
                  Name == "host_copy" || Name == "host_read" ? At.getInt64Ty()
                                                             : At.getVoidTy(),
                  Arguments);
}

// The library takes the line from the return address.
Value *HostInstrumenter::callHook(IRBuilder<> &At, const Instruction &For,
                                  StringRef Name, Type *Result,
                                  ArrayRef<Value *> Arguments) {
  const auto Parameters =
      map_to_vector(Arguments, [](Value *Given) { return Given->getType(); });
  CallInst *Call =
      At.CreateCall(Code.getParent()->getOrInsertFunction(
                        ("ompxray_" + Name).str(),
                        FunctionType::get(Result, Parameters, false)),
                    Arguments);
  if (const DILocation *Where = locationOf(For))
    Call->setDebugLoc(DILocation::get(Code.getContext(), Where->getLine(),
                                      columnOf(For), Where->getScope(),
                                      Where->getInlinedAt()));
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::NoMerge);
  Call->setTailCallKind(CallInst::TCK_NoTail);
  Call->setNoSanitizeMetadata();
  return Call;
}

void HostInstrumenter::checkSweep(const HoistedAccess &Sweep,
                                  Instruction *Before) {
  const auto &[Item, Begin, Size] = Sweep;
  if (Item.Writes)
    callHook(Before, *Item.By, "host_write", {Begin, Size});
  else if (mayBeUsed(*cast<LoadInst>(Item.By)))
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

void HostInstrumenter::check(const Access &Item, bool MayOnlyCopy,
                             Instruction *Token) {
  const bool IsInline =
      !IsFallback && Item.fixedSize() != 0 &&
      Item.fixedSize() <= std::max<uint64_t>(Item.Alignment.value(), 8);
  Instruction *Before =
      IsInline ? ifTrapped(Item.By, *Item.Pointer,
                           Item.Writes ? Traps::OfWrite : Traps::OfRead)
               : Item.By;
  Value *Size = IRBuilder<>(Before).CreateZExt(
      Item.Size, Type::getInt64Ty(Code.getContext()));
  Value *Found = Item.Reads ? callHook(Before, *Item.By,
                                       MayOnlyCopy ? "host_copy" : "host_read",
                                       {*Item.Pointer, Size})
                            : nullptr;
  // An atomic update is not followed.
  if (Item.Reads && Item.Writes)
    callHook(Before, *Item.By, "unset_use", Found);
  if (Item.Writes)
    callHook(Before, *Item.By, "host_write", {*Item.Pointer, Size});
  if (!Token || !IsInline) {
    if (Token)
      Token->setOperand(0, Found);
    return;
  }
  IRBuilder<> At(Item.By);
  PHINode *Joined = At.CreatePHI(At.getInt64Ty(), 2);
  Joined->addIncoming(Found, Before->getParent());
  Joined->addIncoming(At.getInt64(0),
                      Before->getParent()->getSinglePredecessor());
  Token->setOperand(0, Joined);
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
      At.CreateAnd(At.CreateLShr(At.CreatePtrToInt(Pointer, At.getInt64Ty()),
                                 layout::HostCells::Shift),
                   Mask));
  const layout::CellBytes Tested =
      Kind == Traps::OfRead    ? layout::TestedBeforeRead
      : Kind == Traps::OfWrite ? layout::TestedBeforeWrite
                               : layout::TestedBeforeBoth;
  LoadInst *Bits = At.CreateAlignedLoad(
      At.getIntNTy(8 * PowerOf2Ceil(Tested.End - Tested.First)),
      At.CreatePtrAdd(Cell, At.getInt64(Tested.First)), Align(2));
  Bits->setNoSanitizeMetadata();
  return rarely(At.CreateIsNotNull(At.CreateAnd(Bits, Tested.mask())), Before);
}

void HostInstrumenter::checkCall(CallBase &Call,
                                 const TargetLibraryInfo &Library) {
  const std::vector<ArrayArgument> Arrays = arrayArgumentsOf(Call);
  for (const auto &[Descriptor, Use] : Arrays)
    callHook(Use == fortran::ArrayUse::CopyFront ? afterReturnOf(Call) : &Call,
             Call, "host_array",
             {Descriptor,
              IRBuilder<>(&Call).getInt32(static_cast<uint32_t>(Use)),
              Use == fortran::ArrayUse::CopyFront ? Call.getArgOperand(0)
                                                  : Descriptor});
  const auto Hook = [&](Instruction *Before, StringRef Name,
                        ArrayRef<Value *> Arguments) {
    callHook(Before, Call, Name, Arguments);
  };
  if (const StringRef Name = calleeNameOf(Call);
      Name.starts_with("_FortranAio") && Name.ends_with("putNamelist"))
    Hook(&Call, "host_namelist",
         {Call.getArgOperand(1),
          IRBuilder<>(&Call).getInt32(Name.contains("Input"))});
  for (const auto &[Descriptor, Use] : Arrays)
    if (Use == fortran::ArrayUse::Assign)
      Hook(afterReturnOf(Call), "unset_assigned",
           {Call.getArgOperand(0), Descriptor});
  if (isMemoryCopy(Call)) {
    Value *Size = IRBuilder<>(&Call).CreateZExt(
        Call.getArgOperand(2), Type::getInt64Ty(Code.getContext()));
    Hook(&Call, "host_copy", {Call.getArgOperand(1), Size});
    return Hook(&Call, "host_write", {Call.getArgOperand(0), Size});
  }
  if (!Arrays.empty() || checkLibraryCall(Call, Hook))
    return;
  const Function *Callee = Call.getCalledFunction();
  LibFunc Which{};
  const bool IsKnown = Callee && Library.getLibFunc(*Callee, Which);
  // It changes no value, and our wrapper tells of the bytes that it frees.
  if (IsKnown && Which == LibFunc_realloc)
    return;
  const bool Frees =
      IsKnown && (Which == LibFunc_free || isLibFreeFunction(Callee, Which));
  for (const auto &[Index, Given] : enumerate(Call.args())) {
    const bool MayWrite = !Call.onlyReadsMemory(Index);
    if (!Given->getType()->isPointerTy() || !mayBeMappedOnHost(Given) ||
        (!MayWrite && Callee && !Callee->isDeclaration()))
      continue;
    Instruction *Before = ifTrapped(&Call, Given, Traps::All);
    if (!Frees)
      callHook(Before, Call, "unset_escape", {Given, Call.getCalledOperand()});
    callHook(Before, Call, MayWrite ? "host_escape" : "host_escape_const",
             {Given, Call.getCalledOperand()});
  }
}

Operations HostInstrumenter::checkedOperations() {
  Operations Found = operationsOf(Code);
  // The two sides of a mapping are meant to differ in their pointers.
  erase_if(Found.Accesses, [this](const Access &Item) {
    const auto *Load = dyn_cast<LoadInst>(Item.By);
    return (Load &&
            (Load->getType()->isPointerTy() || isPartialUpdate(*Load))) ||
           !mayBeMappedOnHost(*Item.Pointer);
  });
  return Found;
}

// Call it first. The checks of these calls then come between its two hooks, and
// do not take what has been moved for the source.
void HostInstrumenter::followMoves(const Operations &Found) {
  const auto Follow = [this](CallBase &Call, Value *Into, Value *From,
                             Value *Size) {
    callHook(&Call, Call, "unset_move",
             {From, IRBuilder<>(&Call).CreateZExt(
                        Size, Type::getInt64Ty(Code.getContext()))});
    callHook(afterReturnOf(Call), Call, "unset_moved", Into);
  };
  for (const Access &Item : Found.Accesses)
    if (auto *Move = dyn_cast<MemMoveInst>(Item.By);
        Move && Item.Reads && mayBeMappedOnHost(Move->getRawDest()))
      Follow(*Move, Move->getRawDest(), Move->getRawSource(),
             Move->getLength());
  for (CallBase *Call : Found.Calls) {
    const Function *Callee = Call->getCalledFunction();
    if (isMemoryCopy(*Call) && Callee->getName().contains("memmove"))
      Follow(*Call, Call->getArgOperand(0), Call->getArgOperand(1),
             Call->getArgOperand(2));
    else if (Callee && Callee->getName() == "realloc" &&
             Call->arg_size() == 2 && !Call->isMustTailCall())
      Follow(*Call, Call, Call->getArgOperand(0), Call->getArgOperand(1));
  }
}

void HostInstrumenter::versionLoops(FunctionAnalysisManager &Facts) {
  const auto Accesses = [this] { return checkedOperations().Accesses; };
  versionHostNests(Code, Facts, Accesses,
                   [this](IRBuilder<> &At, const ObjectOfNest &Object) {
                     return At.CreateIsNotNull(callHook(
                         At, *Object.By, "host_is_quiet", At.getInt32Ty(),
                         {Object.Base, At.getInt64(Object.Size),
                          At.getInt32(Object.Writes)}));
                   });
  versionHostLoops(
      Code, Facts, Accesses,
      [this](IRBuilder<> &At, const HoistedAccess &Sweep) {
        return At.CreateIsNotNull(callHook(At, *Sweep.Original.By, "has_unset",
                                           At.getInt32Ty(),
                                           {Sweep.Begin, Sweep.Size}));
      },
      [this](const HoistedAccess &Sweep, Instruction *Before) {
        checkSweep(Sweep, Before);
      });
}

void HostInstrumenter::run(FunctionAnalysisManager &Facts,
                           UnsetArguments &Arguments) {
  removeUnreachableBlocks(Code);
  Facts.invalidate(Code, PreservedAnalyses::none());
  if (!IsFallback)
    versionLoops(Facts);
  Operations Found = checkedOperations();
  if (IsFallback && Found.areMany())
    stopOptimizing(Code);
  erase_if(Found.Accesses,
           [this](const Access &Item) { return checkCopiedMembers(Item); });

  LoadTokens Tokens;
  std::vector<bool> MayOnlyCopy;
  for (const Access &Item : Found.Accesses) {
    auto *Load = dyn_cast<LoadInst>(Item.By);
    MayOnlyCopy.push_back(Load ? !mayBeUsed(*Load) : !Item.Writes);
    if (Load)
      addTokenFor(*Load, Tokens);
  }
  followMoves(Found);
  followUnsetValues(Code, Tokens, *this, Arguments, Facts);
  for (const auto &[Index, Item] : enumerate(Found.Accesses))
    check(Item, MayOnlyCopy[Index], Tokens.lookup(dyn_cast<LoadInst>(Item.By)));
  for (CallBase *Call : Found.Calls)
    checkCall(*Call, Facts.getResult<TargetLibraryAnalysis>(Code));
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
  std::vector<Function *> All;
  for (Function &Code : Unit)
    if (!Code.isDeclarationForLinker() && isProgramsOwn(Code))
      All.push_back(&Code);
  UnsetArguments Arguments;
  for (Function *Code : callersFirst(All)) {
    HostInstrumenter(*Code).run(Facts, Arguments);
    markAsRebuilt(*Code);
  }
  removeMarks(Unit);
}

} // namespace ompxray::pass
