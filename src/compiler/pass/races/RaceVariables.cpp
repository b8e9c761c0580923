#include "compiler/pass/races/RaceVariables.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/races/RaceSteps.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral ByValueMetadata = "ompxray.by_value",
                        FinalValueMetadata = "ompxray.final_value",
                        SharedNameMetadata = "ompxray.shared_name";

bool isOutlinedRegion(const Function &Code) {
  return Code.getName().contains("omp_outlined") ||
         Code.getName().contains("..omp_par");
}

/// With debug information, clang puts a region's body into a function of its
/// own, and calls that from the one that the runtime starts.
const Function &outerFunctionOf(const Function &Code) {
  const auto *Call =
      Code.hasOneUse() ? dyn_cast<CallBase>(Code.user_back()) : nullptr;
  return Call && Call->getCalledFunction() == &Code ? *Call->getFunction()
                                                    : Code;
}

/// A kernel's name ends in the line of its directive.
bool isOfKernelsDirective(const Function &Code) {
  const DISubprogram *Described = outerFunctionOf(Code).getSubprogram();
  StringRef Digits = kernelNameOf(Code).rsplit("_l").second;
  unsigned Line = 0;
  return Described && !Digits.consumeInteger(10, Line) &&
         Described->getLine() == Line;
}

bool isPrivateByDefault(const Function &Code) {
  return any_of(outerFunctionOf(Code).users(), [](const User *By) {
    return calleeNameOf(*By).starts_with("__kmpc_fork_") &&
           hasMark(*cast<CallBase>(By), DirectiveMark::Privatizes);
  });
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

void attachText(Instruction &Access, StringRef Kind, StringRef Text) {
  LLVMContext &Context = Access.getContext();
  Access.setMetadata(Kind, MDNode::get(Context, MDString::get(Context, Text)));
}

StringRef textOn(const Instruction &Access, StringRef Kind) {
  const MDNode *Text = Access.getMetadata(Kind);
  return Text ? cast<MDString>(Text->getOperand(0))->getString() : "";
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

void announceLocal(Instruction &Variable, StringRef Name, Type &Of,
                   uint64_t Size, SourceTable &Sources) {
  // clang's own variables start with a dot, and flang's with this.
  Name = Name.starts_with("omp.") ? "" : Name.split('.').first;
  if (Name.empty())
    return;
  IRBuilder<> At(Variable.getNextNode());
  addRaceStep(At, layout::RaceStep::Local, &Variable,
              Sources.pointerTo(Sources.describeLocal(Name, Of, Size)));
}

void announceLocalsOf(Function &Twin, SourceTable &Sources) {
  const DenseMap<const Value *, StringRef> Names = describedNamesIn(Twin);
  for (Instruction &Step : make_early_inc_range(instructions(Twin))) {
    const StringRef Name =
        Names.contains(&Step) ? Names.at(&Step) : Step.getName();
    if (const auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && Variable->isStaticAlloca())
      announceLocal(Step, Name, *Variable->getAllocatedType(),
                    Variable->getAllocationSize(Twin.getDataLayout())
                        .value_or(TypeSize::getZero()),
                    Sources);
    else if (const StringRef Callee = calleeNameOf(Step);
             isa<CallInst>(Step) &&
             (Callee == "__kmpc_alloc" || Callee == "__kmpc_alloc_shared"))
      if (const auto *Size = dyn_cast<ConstantInt>(
              Step.getOperand(Callee == "__kmpc_alloc" ? 1 : 0)))
        announceLocal(Step, Name.ltrim('.'), *Size->getType(),
                      Size->getZExtValue(), Sources);
  }
}

} // namespace

void keepByValueScalars(Function &Twin) {
  if (!isOutlinedRegion(Twin) || !isOfKernelsDirective(Twin) ||
      isPrivateByDefault(Twin))
    return;
  for (Argument &Parameter : Twin.args()) {
    if (!slotOf(Parameter))
      continue;
    auto *Spill = cast<StoreInst>(Parameter.user_back());
    SmallVector<Instruction *> Accesses =
        programsAccessesTo(*Spill->getPointerOperand());
    erase(Accesses, Spill);
    if (!hasStore(Accesses))
      continue;
    IRBuilder<> At(Spill);
    addRaceStep(At, layout::RaceStep::Keep, Spill->getPointerOperand());
    for (Instruction *Access : Accesses) {
      makeVolatile(*Access);
      attachText(*Access, ByValueMetadata, Parameter.getName());
    }
  }
}

StringRef byValueNameOf(const Instruction &Access) {
  return textOn(Access, ByValueMetadata);
}

StringRef sharedNameOf(const Instruction &Access) {
  return textOn(Access, SharedNameMetadata);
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
  const DenseMap<const Value *, StringRef> Names = describedNamesIn(Twin);
  for (Value *Variable : Shared)
    if (const SmallVector<Instruction *> Accesses =
            programsAccessesTo(*Variable);
        hasStore(Accesses))
      for (Instruction *Access : Accesses)
        if (isa<StoreInst>(Access) || !Access->use_empty()) {
          makeVolatile(*Access);
          attachText(*Access, SharedNameMetadata, Names.lookup(Variable));
          if (leavesSimdLoop(*Access))
            Access->setMetadata(FinalValueMetadata,
                                MDNode::get(Twin.getContext(), {}));
        }
}

bool isFinalValueOfCounter(const Instruction &Access) {
  return Access.hasMetadata(FinalValueMetadata);
}

void announceHeapBlocks(Function &Twin) {
  for (Instruction *Step : to_vector(make_pointer_range(instructions(Twin)))) {
    const StringRef Name = calleeNameOf(*Step);
    IRBuilder<> At(Step);
    if (is_contained({"free", "realloc", "omp_free", "omp_realloc"}, Name) ||
        Name.starts_with("_ZdlPv") || Name.starts_with("_ZdaPv"))
      addRaceStep(At, layout::RaceStep::HeapBlock, Step->getOperand(0));
    const bool HasCount = Name == "calloc" || Name == "omp_calloc";
    if (!HasCount &&
        !is_contained({"malloc", "omp_alloc", "_Znwm", "_Znam"}, Name))
      continue;
    auto *MayThrow = dyn_cast<InvokeInst>(Step);
    if (MayThrow && !MayThrow->getNormalDest()->getSinglePredecessor())
      continue;
    At.SetInsertPoint(MayThrow
                          ? &*MayThrow->getNormalDest()->getFirstInsertionPt()
                          : Step->getNextNode());
    Value *Size = Step->getOperand(0);
    addRaceStep(At, layout::RaceStep::HeapBlock, Step,
                HasCount ? At.CreateMul(Size, Step->getOperand(1)) : Size);
  }
}

void announceLocals(ArrayRef<Function *> Twins, SourceTable &Sources) {
  SetVector<Function *> Forking;
  for (Function *Twin : Twins)
    if (any_of(instructions(*Twin), parallelBodyOf))
      Forking.insert(Twin);
  for (size_t Next = 0; Next < Forking.size(); ++Next)
    for (User *By : Forking[Next]->users())
      if (auto *Call = dyn_cast<CallBase>(By))
        Forking.insert(Call->getFunction());
  for (Function *Twin : Forking)
    announceLocalsOf(*Twin, Sources);
}

} // namespace ompxray::pass
