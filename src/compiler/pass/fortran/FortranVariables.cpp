#include "compiler/pass/fortran/FortranVariables.h"

#include "compiler/pass/common/Preparation.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

/// Where debug information has each variable of a function.
using Locations = MapVector<DIVariable *, Value *>;

struct ExplicitShape {
  Value *Data;
  uint64_t ElementSize;
  /// The lower bound and the extent of each dimension.
  SmallVector<Value *> Bounds;
};

/// Null if it cannot be had.
Value *valueOf(DISubrange::BoundType Bound, int64_t Default,
               const Locations &Known, LLVMContext &Context) {
  if (!Bound)
    return ConstantInt::getSigned(Type::getInt64Ty(Context), Default);
  if (auto *Variable = dyn_cast<DIVariable *>(Bound)) {
    Value *Found = Known.lookup(Variable);
    return Found && Found->getType()->isIntegerTy() ? Found : nullptr;
  }
  return dyn_cast<ConstantInt *>(Bound);
}

Locations locationsIn(Function &Code) {
  Locations Known;
  for (Instruction &Step : instructions(Code))
    for (const DbgVariableRecord &Record :
         filterDbgVars(Step.getDbgRecordRange()))
      if (Record.getNumVariableLocationOps() == 1 && !Record.isKillLocation())
        Known.insert({Record.getVariable(), Record.getVariableLocationOp(0)});
  return Known;
}

/// The members of the common blocks that Code declares.
void addCommonMembers(Function &Code, Locations &Into) {
  for (GlobalVariable &Block : Code.getParent()->globals()) {
    SmallVector<DIGlobalVariableExpression *> Members;
    Block.getDebugInfo(Members);
    for (const DIGlobalVariableExpression *Member : Members)
      if (int64_t Offset = 0;
          isa_and_nonnull<DICommonBlock>(Member->getVariable()->getScope()) &&
          Member->getVariable()->getScope()->getScope() ==
              Code.getSubprogram() &&
          Member->getExpression()->extractIfOffset(Offset))
        Into.insert({Member->getVariable(),
                     IRBuilder<>(Code.getContext())
                         .CreateConstGEP1_64(Type::getInt8Ty(Code.getContext()),
                                             &Block, Offset)});
  }
}

/// A variable of its own that has constant bounds is named by its type.
std::vector<ExplicitShape> explicitShapesIn(Function &Code) {
  Locations Known = locationsIn(Code);
  addCommonMembers(Code, Known);
  std::vector<ExplicitShape> Arrays;
  for (const auto &[Variable, Data] : Known) {
    const auto *Of = dyn_cast_or_null<DICompositeType>(Variable->getType());
    if (!Of || Of->getTag() != dwarf::DW_TAG_array_type ||
        Of->getRawDataLocation() || !Of->getBaseType() ||
        !Data->getType()->isPointerTy())
      continue;
    ExplicitShape Next{Data, Of->getBaseType()->getSizeInBits() / 8};
    for (const DINode *Element : Of->getElements())
      if (const auto *Range = dyn_cast<DISubrange>(Element))
        Next.Bounds.append(
            {valueOf(Range->getLowerBound(), 1, Known, Code.getContext()),
             valueOf(Range->getCount(), 0, Known, Code.getContext())});
    if (!is_contained(Next.Bounds, nullptr) &&
        (!all_of(Next.Bounds, IsaPred<Constant>) ||
         isa_and_nonnull<DICommonBlock>(Variable->getScope())))
      Arrays.push_back(std::move(Next));
  }
  return Arrays;
}

/// Passes a fortran::Dimension for each.
void announce(const ExplicitShape &Array, CallBase &Directive) {
  Function &Code = *Directive.getFunction();
  IRBuilder<> At(&*Code.getEntryBlock().begin());
  Type *Word = At.getInt64Ty();
  const uint64_t Rank = Array.Bounds.size() / 2;
  Value *Dimensions = At.CreateAlloca(ArrayType::get(Word, 3 * Rank));
  At.SetInsertPoint(&Directive);
  Value *Stride = At.getInt64(Array.ElementSize);
  for (uint64_t Index = 0, Slot = 0; Index < Rank; ++Index) {
    Value *Extent = At.CreateSExt(Array.Bounds[2 * Index + 1], Word);
    for (Value *Part :
         {At.CreateSExt(Array.Bounds[2 * Index], Word), Extent, Stride})
      At.CreateStore(Part, At.CreateConstGEP1_64(Word, Dimensions, Slot++))
          ->setNoSanitizeMetadata();
    Stride = At.CreateMul(Stride, Extent);
  }
  At.CreateCall(Code.getParent()->getOrInsertFunction(
                    "ompxray_array_bounds", At.getVoidTy(), At.getPtrTy(),
                    At.getPtrTy(), Word),
                {Array.Data, Dimensions, At.getInt64(Rank)});
}

} // namespace

void announceArrayBounds(Module &Unit) {

  MapVector<Function *, std::vector<CallBase *>> Directives;
  for (const StringRef Name :
       {"__tgt_target_kernel", "__tgt_target_data_begin_mapper"})
    if (Function *Entry = Unit.getFunction(Name))
      for (User *By : Entry->users())
        if (auto *Call = dyn_cast<CallBase>(By))
          Directives[Call->getFunction()].push_back(Call);

  for (const auto &[Code, Calls] : Directives) {
    const DominatorTree Tree(*Code);
    for (const ExplicitShape &Array : explicitShapesIn(*Code))
      for (CallBase *Call : Calls) {
        const auto IsSet = [&](const Value *Part) {
          return Tree.dominates(Part, Call);
        };
        if (IsSet(Array.Data) && all_of(Array.Bounds, IsSet))
          announce(Array, *Call);
      }
  }
}

void retainVariables(Module &Unit) {
  for (Function &Code : Unit) {
    DISubprogram *Described = Code.getSubprogram();
    if (!Described || !Described->isDistinct())
      continue;
    SetVector<Metadata *> Nodes;
    if (const auto *Old =
            cast_or_null<MDTuple>(Described->getRawRetainedNodes()))
      Nodes.insert(Old->op_begin(), Old->op_end());
    for (const auto &[Variable, Where] : locationsIn(Code))
      if (Variable->getScope() == Described)
        Nodes.insert(Variable);
    Described->replaceRetainedNodes(
        MDTuple::get(Unit.getContext(), Nodes.getArrayRef()));
  }
}

} // namespace ompxray::pass
