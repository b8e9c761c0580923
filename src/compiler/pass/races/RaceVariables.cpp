#include "compiler/pass/races/RaceVariables.h"

#include "compiler/pass/races/RaceSteps.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral ByValueMetadata = "ompxray.by_value",
                        FinalValueMetadata = "ompxray.final_value";

bool isOutlinedRegion(const Function &Code) {
  return Code.getName().contains("omp_outlined") ||
         Code.getName().contains("..omp_par");
}

/// A kernel's name ends in the line of its directive. With debug information,
/// clang puts a region's body into a function of its own, which has the line of
/// the statement, and calls it from one that has the directive's.
bool isOfKernelsDirective(const Function &Code) {
  const auto *Call =
      Code.hasOneUse() ? dyn_cast<CallBase>(Code.user_back()) : nullptr;
  const DISubprogram *Described =
      (Call && Call->getCalledFunction() == &Code ? *Call->getFunction() : Code)
          .getSubprogram();
  StringRef Digits = kernelNameOf(Code).rsplit("_l").second;
  unsigned Line = 0;
  return Described && !Digits.consumeInteger(10, Line) &&
         Described->getLine() == Line;
}

/// Leaves out what clang adds for lastprivate and linear variables.
SmallVector<Instruction *> programsAccessesTo(Value &Variable) {
  SmallVector<Instruction *> Found;
  for (User *By : Variable.users())
    if (auto *Step = cast<Instruction>(By);
        getLoadStorePointerOperand(Step) == &Variable &&
        !Step->getParent()->getName().starts_with(".omp.") && !Step->isAtomic())
      Found.push_back(Step);
  return Found;
}

bool hasStore(ArrayRef<Instruction *> Accesses) {
  return any_of(Accesses, IsaPred<StoreInst>);
}

void makeVolatile(Instruction &Access) {
  if (auto *Load = dyn_cast<LoadInst>(&Access))
    Load->setVolatile(true);
  else
    cast<StoreInst>(Access).setVolatile(true);
}

/// A copy of a private variable, from inside one of flang's simd loops.
bool leavesSimdLoop(const Instruction &Access) {
  const auto *Store = dyn_cast<StoreInst>(&Access);
  const Value *From =
      Store ? getLoadStorePointerOperand(Store->getValueOperand()) : nullptr;
  return From && From->getName().contains("omp.private") &&
         Store->hasMetadata(LLVMContext::MD_access_group);
}

bool isFork(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Callee->getName() == "__kmpc_fork_call" ||
                    Callee->getName().starts_with("__kmpc_parallel_"));
}

void announceLocalsOf(Function &Twin, SourceTable &Sources) {
  const DataLayout &Layout = Twin.getDataLayout();
  const DenseMap<const Value *, StringRef> Names = describedNamesIn(Twin);
  for (Instruction &Step : make_early_inc_range(Twin.front())) {
    auto *Variable = dyn_cast<AllocaInst>(&Step);
    if (!Variable || !Variable->isStaticAlloca())
      continue;
    // clang's own variables start with a dot.
    const StringRef Name =
        (Names.contains(Variable) ? Names.at(Variable) : Variable->getName())
            .split('.')
            .first;
    if (Name.empty())
      continue;
    Type *Element = Variable->getAllocatedType();
    while (Element->isArrayTy())
      Element = Element->getArrayElementType();
    IRBuilder<> At(Variable->getNextNode());
    addRaceStep(
        At, layout::RaceStep::Local, Variable,
        Sources.pointerTo(ConstantStruct::getAnon(
            {Sources.text(Name),
             At.getInt64(Variable->getAllocationSize(Layout).value_or(
                 TypeSize::getZero())),
             At.getInt64(
                 Element == Variable->getAllocatedType()
                     ? 0
                     : Layout.getTypeAllocSize(Element).getFixedValue())})));
  }
}

} // namespace

void keepByValueScalars(Function &Twin) {
  if (!isOutlinedRegion(Twin) || !isOfKernelsDirective(Twin))
    return;
  for (Argument &Parameter : Twin.args()) {
    auto *Spill = Parameter.hasOneUse()
                      ? dyn_cast<StoreInst>(Parameter.user_back())
                      : nullptr;
    if (!Spill || !isa<AllocaInst>(Spill->getPointerOperand()))
      continue;
    SmallVector<Instruction *> Accesses =
        programsAccessesTo(*Spill->getPointerOperand());
    erase(Accesses, Spill);
    if (!hasStore(Accesses))
      continue;
    IRBuilder<> At(Spill);
    addRaceStep(At, layout::RaceStep::Keep, Spill->getPointerOperand());
    LLVMContext &Context = Twin.getContext();
    for (Instruction *Access : Accesses) {
      makeVolatile(*Access);
      Access->setMetadata(
          ByValueMetadata,
          MDNode::get(Context, MDString::get(Context, Parameter.getName())));
    }
  }
}

StringRef byValueNameOf(const Instruction &Access) {
  const MDNode *Name = Access.getMetadata(ByValueMetadata);
  return Name ? cast<MDString>(Name->getOperand(0))->getString() : "";
}

void keepSharedScalars(Function &Twin) {
  if (!isOutlinedRegion(Twin))
    return;
  // flang passes the addresses of shared variables in a struct.
  SmallVector<Value *> Shared(make_pointer_range(Twin.args()));
  for (Instruction &Step : Twin.front())
    if (auto *Load = dyn_cast<LoadInst>(&Step);
        Load && Load->getName().starts_with("loadgep_"))
      Shared.push_back(Load);
  for (Value *Variable : Shared)
    if (const SmallVector<Instruction *> Accesses =
            programsAccessesTo(*Variable);
        hasStore(Accesses))
      for (Instruction *Access : Accesses)
        if (isa<StoreInst>(Access) || !Access->use_empty()) {
          makeVolatile(*Access);
          if (leavesSimdLoop(*Access))
            Access->setMetadata(FinalValueMetadata,
                                MDNode::get(Twin.getContext(), {}));
        }
}

bool isFinalValueOfCounter(const Instruction &Access) {
  return Access.hasMetadata(FinalValueMetadata);
}

void announceLocals(ArrayRef<Function *> Twins, SourceTable &Sources) {
  SetVector<Function *> Forking;
  for (Function *Twin : Twins)
    if (any_of(instructions(*Twin), isFork))
      Forking.insert(Twin);
  for (size_t Next = 0; Next < Forking.size(); ++Next)
    for (User *By : Forking[Next]->users())
      if (auto *Call = dyn_cast<CallBase>(By))
        Forking.insert(Call->getFunction());
  for (Function *Twin : Forking)
    announceLocalsOf(*Twin, Sources);
}

} // namespace ompxray::pass
