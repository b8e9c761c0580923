#include "Origins.h"

#include "Layout.h"
#include "Sources.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr unsigned Generic = 0, GlobalMemory = 1;

BasicBlock::iterator afterDefinition(Value &Base, Function &Code) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Base))
    return SplitEdge(Invoke->getParent(), Invoke->getNormalDest())
        ->getFirstInsertionPt();
  if (auto *Step = dyn_cast<Instruction>(&Base))
    return *Step->getInsertionPointAfterDef();
  return Code.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

void lookUp(IRBuilder<> &At, Origin &Into, uint32_t Flags,
            DeviceRuntime &Runtime) {
  Value *Section =
      Runtime.call(At, "resolve", At.getPtrTy(),
                   {Into.Base, At.getInt32(Flags)}, DeviceRuntime::OutOfLine);
  for (unsigned Index = 0; Index < Into.Fields.size(); ++Index)
    Into.Fields[Index] =
        At.CreateLoad(At.getInt64Ty(),
                      At.CreateConstGEP1_32(At.getInt64Ty(), Section, Index));
}

/// A base that a loop reloads, such as a view's, seldom changes. The last
/// answer is kept in variables, which the caller turns into registers.
void lookUpIfChanged(IRBuilder<> &At, Origin &Into, uint32_t Flags,
                     DeviceRuntime &Runtime) {
  IRBuilder<> Entry(&At.GetInsertBlock()->getParent()->front().front());
  const auto Variable = [&Entry](Type *Of) {
    Value *New = Entry.CreateAlloca(Of);
    Entry.CreateStore(Constant::getNullValue(Of), New);
    return New;
  };
  Value *LastBase = Variable(At.getPtrTy());
  Instruction *Rest = &*At.GetInsertPoint();
  IRBuilder<> Changed(SplitBlockAndInsertIfThen(
      At.CreateICmpNE(At.CreateLoad(At.getPtrTy(), LastBase), Into.Base), Rest,
      false, MDBuilder(At.getContext()).createUnlikelyBranchWeights()));
  lookUp(Changed, Into, Flags, Runtime);
  Changed.CreateStore(Into.Base, LastBase);
  At.SetInsertPoint(Rest);
  for (Value *&Field : Into.Fields) {
    Value *Last = Variable(Field->getType());
    Changed.CreateStore(Field, Last);
    Field = At.CreateLoad(Field->getType(), Last);
  }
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

uint32_t flagsOf(const Value &Base, const Function &Code) {
  if (isa<GlobalValue>(Base))
    return layout::BaseIsGlobal;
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
  for (Value *Base : Bases) {
    const auto [Entry, IsNew] = Origins.try_emplace(Base);
    if (!IsNew)
      continue;
    IRBuilder<> At(&*afterDefinition(*Base, Code));
    Entry->second.Base =
        At.CreatePointerBitCastOrAddrSpaceCast(Base, At.getPtrTy());
    (InLoops.contains(Base) ? lookUpIfChanged : lookUp)(
        At, Entry->second, flagsOf(*Base, Code), Runtime);
  }
  return Origins;
}

} // namespace ompxray::pass
