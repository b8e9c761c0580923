#include "compiler/pass/sections/Origins.h"

#include "Layout.h"
#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr unsigned Generic = 0, GlobalMemory = 1;

BasicBlock::iterator afterDefinition(Instruction &Base) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Base))
    return SplitEdge(Invoke->getParent(), Invoke->getNormalDest())
        ->getFirstInsertionPt();
  return *Base.getInsertionPointAfterDef();
}

/// Into has the shortcut's section.
void searchIfMissed(Instruction *Before, Origin &Into, uint32_t Flags,
                    DeviceRuntime &Runtime) {
  BasicBlock *Usual = Before->getParent();
  IRBuilder<> At(Before);
  At.SetInsertPoint(rarely(At.CreateIsNull(Into.Section), Before));
  Value *Found =
      Runtime.call(At, "search", At.getPtrTy(), {Into.Base, At.getInt32(Flags)},
                   DeviceRuntime::Inlined);
  BasicBlock *Rare = At.GetInsertBlock();
  At.SetInsertPoint(Before);
  PHINode *Either = At.CreatePHI(At.getPtrTy(), 2);
  Either->addIncoming(Into.Section, Usual);
  Either->addIncoming(Found, Rare);
  Into.Section = Either;
}

void lookUp(IRBuilder<> &At, Origin &Into, uint32_t Flags,
            DeviceRuntime &Runtime) {
  Into.Section =
      Runtime.call(At, "resolve", At.getPtrTy(),
                   {Into.Base, At.getInt32(Flags)}, DeviceRuntime::Inlined);
}

/// A base that a loop reloads, such as a view's, seldom changes. The last
/// answer is kept in variables, which the caller turns into registers.
void lookUpIfChanged(IRBuilder<> &At, Origin &Into, uint32_t Flags,
                     DeviceRuntime &Runtime) {
  IRBuilder<> Entry(&At.GetInsertBlock()->getParent()->front().front());
  Type *Pointer = At.getPtrTy();
  Value *LastBase = Entry.CreateAlloca(Pointer),
        *LastSection = Entry.CreateAlloca(Pointer);
  Entry.CreateStore(Constant::getNullValue(Pointer), LastBase);
  Entry.CreateStore(Constant::getNullValue(Pointer), LastSection);
  Instruction *Rest = &*At.GetInsertPoint();
  Value *IsNew =
      At.CreateOr(At.CreateICmpNE(At.CreateLoad(Pointer, LastBase), Into.Base),
                  At.CreateIsNull(At.CreateLoad(Pointer, LastSection)));
  IRBuilder<> Changed(SplitBlockAndInsertIfThen(
      IsNew, Rest, false,
      MDBuilder(At.getContext()).createUnlikelyBranchWeights()));
  lookUp(Changed, Into, Flags, Runtime);
  Changed.CreateStore(Into.Base, LastBase);
  Changed.CreateStore(Into.Section, LastSection);
  At.SetInsertPoint(Rest);
  Into.Section = At.CreateLoad(Pointer, LastSection);
}

} // namespace

bool mayBeMapped(const Value &Base) {
  const unsigned Space = Base.getType()->getPointerAddressSpace();
  if (isa<AllocaInst, Function, UndefValue>(Base) ||
      (Space != Generic && Space != GlobalMemory))
    return false;
  if (const auto *Global = dyn_cast<GlobalVariable>(&Base))
    return !Global->isConstant() && !Global->isThreadLocal();
  if (const auto *Parameter = dyn_cast<Argument>(&Base))
    return !Parameter->hasPassPointeeByValueCopyAttr() &&
           !Parameter->getName().ends_with("_tid.") &&
           Parameter->getName() != "dyn_ptr";
  const auto *Call = dyn_cast<CallBase>(&Base);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return !Callee ||
         !(Callee->getName().starts_with("__kmpc_") || Callee->isIntrinsic());
}

StringRef linkVariableOf(const Value &Base) {
  const auto *Load = dyn_cast<LoadInst>(&Base);
  const Value *From =
      Load ? Load->getPointerOperand()->stripPointerCasts() : nullptr;
  StringRef Name = isa_and_nonnull<GlobalVariable>(From) ? From->getName() : "";
  return Name.consume_back("_decl_tgt_ref_ptr") ? Name : "";
}

uint32_t flagsOf(const Value &Base, const Function &Code) {
  if (isa<GlobalValue>(Base))
    return layout::BaseIsGlobal;
  if (!linkVariableOf(Base).empty())
    return layout::BaseIsLink;
  const bool ComesFromHost =
      isa<Argument, LoadInst>(Base) && !kernelNameOf(Code).empty();
  return ComesFromHost ? 0U : layout::BaseIsDerived;
}

DenseMap<Value *, Origin> resolveBases(ArrayRef<Value *> Bases, Function &Code,
                                       const LoopInfo &Loops,
                                       DeviceRuntime &Runtime) {
  SmallPtrSet<Value *, 8> InLoops;
  for (Value *Base : Bases)
    if (const auto *Step = dyn_cast<Instruction>(Base);
        Step && Loops.getLoopFor(Step->getParent()))
      InLoops.insert(Base);
  DenseMap<Value *, Origin> Origins;
  // Arguments and globals all have their shortcuts read before the first
  // branch.
  Instruction *Start = &*Code.front().getFirstNonPHIOrDbgOrAlloca();
  SmallVector<Value *> Given;
  for (Value *Base : Bases) {
    const auto [Entry, IsNew] = Origins.try_emplace(Base);
    if (!IsNew)
      continue;
    IRBuilder<> At(isa<Instruction>(Base)
                       ? &*afterDefinition(*cast<Instruction>(Base))
                       : Start);
    Entry->second.Base = asGeneric(At, Base);
    if (isa<Instruction>(Base)) {
      (InLoops.contains(Base) ? lookUpIfChanged : lookUp)(
          At, Entry->second, flagsOf(*Base, Code), Runtime);
    } else {
      Entry->second.Section =
          Runtime.call(At, "shortcut", At.getPtrTy(), Entry->second.Base,
                       DeviceRuntime::Inlined);
      Given.push_back(Base);
    }
  }
  for (Value *Base : Given)
    searchIfMissed(Start, Origins[Base], flagsOf(*Base, Code), Runtime);
  return Origins;
}

} // namespace ompxray::pass
