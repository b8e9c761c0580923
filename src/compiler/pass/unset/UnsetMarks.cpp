#include "compiler/pass/unset/UnsetMarks.h"

#include "Layout.h"
#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/unset/NeverSet.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral MarkPrefix = "ompxray.mark.";

/// A shadow takes as much stack again, and the host's threads may have little.
bool hasSmallFixedSize(const AllocaInst &Variable) {
  const uint64_t LargestPrivateVariable =
      isForDevice(*Variable.getModule()) ? 2048 : 32;
  const auto Size = Variable.getAllocationSize(Variable.getDataLayout());
  return Variable.isStaticAlloca() && Size && !Size->isScalable() &&
         Size->getFixedValue() <= LargestPrivateVariable;
}

/// A variable or a member of one, which has no padding. Its loads include
/// calls.
struct PlainPart {
  uint64_t Offset;
  Type *Of;
  SmallVector<Instruction *> Loads;
};

void collectLoads(Value &Pointer, SmallVector<Instruction *> &Into) {
  for (User *By : Pointer.users())
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(By))
      collectLoads(*By, Into);
    else if (auto *Step = cast<Instruction>(By);
             isa<LoadInst>(Step) ||
             (isa<CallBase>(Step) && !isa<IntrinsicInst>(Step)))
      Into.push_back(Step);
}

bool hasPadding(Type *Of, const DataLayout &Layout) {
  uint64_t Size = 0;
  if (Of->isStructTy())
    for (Type *Member : Of->subtypes())
      Size += Layout.getTypeAllocSize(Member);
  return (Of->isStructTy() && Size != Layout.getTypeAllocSize(Of)) ||
         any_of(Of->subtypes(),
                [&](Type *Member) { return hasPadding(Member, Layout); });
}

void collectParts(Value &Pointer, uint64_t Offset, Type *Of,
                  MapVector<uint64_t, PlainPart> &Into) {
  // A call may be inlined, and read any member.
  const bool IsPassed = any_of(Pointer.users(), [](const User *By) {
    return isa<CallBase>(By) && !isa<IntrinsicInst>(By);
  });
  if ((!Of->isStructTy() || IsPassed) &&
      !hasPadding(Of, cast<Instruction>(Pointer).getDataLayout()))
    return collectLoads(
        Pointer, Into.insert({Offset, {Offset, Of, {}}}).first->second.Loads);
  for (User *By : Pointer.users()) {
    auto *Member = dyn_cast<GetElementPtrInst>(By);
    APInt Step(Member ? Member->getDataLayout().getIndexTypeSizeInBits(
                            Member->getType())
                      : 1,
               0);
    if (isa<AddrSpaceCastInst>(By))
      collectParts(*By, Offset, Of, Into);
    else if (Member && Member->getSourceElementType() == Of &&
             Member->accumulateConstantOffset(Member->getDataLayout(), Step))
      collectParts(*Member, Offset + Step.getZExtValue(),
                   Member->getResultElementType(), Into);
  }
}

/// The first of a part's loads that can run after Start with no assignment of
/// the whole part between them; or null.
Instruction *firstEarlyLoad(AllocaInst &Variable, const PlainPart &Part,
                            Instruction &Start) {
  const DataLayout &Layout = Variable.getDataLayout();
  const auto Assigns = [&](Instruction &Step) {
    auto *Store = dyn_cast<StoreInst>(&Step);
    if (!Store || Layout.getTypeStoreSize(Store->getAccessType()) <
                      Layout.getTypeStoreSize(Part.Of))
      return false;
    APInt Offset(Layout.getIndexTypeSizeInBits(Store->getPointerOperandType()),
                 0);
    return Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
               Layout, Offset, true) == &Variable &&
           Offset == Part.Offset;
  };
  const SmallPtrSet<Instruction *, 8> Loads(Part.Loads.begin(),
                                            Part.Loads.end());
  SetVector<Instruction *> Pending;
  Pending.insert(&Start);
  for (size_t Next = 0; Next < Pending.size() && !Loads.empty(); ++Next)
    for (Instruction *Step = Pending[Next]; Step && !Assigns(*Step);
         Step = Step->getNextNode()) {
      if (Loads.contains(Step))
        return Step;
      if (Step->isTerminator())
        for (BasicBlock *Block : successors(Step))
          Pending.insert(&Block->front());
    }
  return nullptr;
}

/// Where the variable's life begins, each time.
SmallVector<Instruction *> startsOf(AllocaInst &Variable) {
  SmallVector<Instruction *> Starts;
  for (User *By : Variable.users())
    if (auto *Call = dyn_cast<IntrinsicInst>(By);
        Call && Call->getIntrinsicID() == Intrinsic::lifetime_start)
      Starts.push_back(Call);
  if (Starts.empty())
    Starts.push_back(&Variable);
  return Starts;
}

void startUnset(Instruction &Start, AllocaInst &Variable, const PlainPart &Part,
                Mark Kind, Constant *Read) {
  IRBuilder<> At(Start.getNextNode());
  Value *Address =
      At.CreateConstInBoundsGEP1_64(At.getInt8Ty(), &Variable, Part.Offset);
  const Align Known = commonAlignment(Variable.getAlign(), Part.Offset);
  if (Part.Of->isAggregateType())
    At.CreateMemSet(Address, addMark(At, Kind, At.getInt8Ty(), Read),
                    Variable.getDataLayout().getTypeAllocSize(Part.Of), Known);
  else
    At.CreateAlignedStore(addMark(At, Kind, Part.Of, Read), Address, Known);
}

/// Where the members of a struct end, as clang tells it at a copy of all Size
/// bytes; or else Size.
uint64_t endOfMembersAt(const Value &Pointer, uint64_t Size) {
  uint64_t End = Size;
  for (const User *By : Pointer.users()) {
    if (isa<AddrSpaceCastInst>(By))
      End = std::min(End, endOfMembersAt(*By, Size));
    const auto *Copy = dyn_cast<MemTransferInst>(By);
    const MDNode *Members =
        Copy ? Copy->getMetadata(LLVMContext::MD_tbaa_struct) : nullptr;
    if (!Members || Members->getNumOperands() < 3 ||
        !PatternMatch::match(Copy->getLength(),
                             PatternMatch::m_SpecificInt(Size)))
      continue;
    // Each member has an offset, a size and a type.
    const auto FromEnd = [Members](unsigned Distance) {
      return mdconst::extract<ConstantInt>(
                 Members->getOperand(Members->getNumOperands() - Distance))
          ->getZExtValue();
    };
    End = std::min(End, FromEnd(3) + FromEnd(2));
  }
  return End;
}

/// clang pads a struct that is given an alignment, such as a float3, with a
/// member of its own. Each copy of the struct would store that as unset.
void dropTailPadding(PlainPart &Part, const AllocaInst &Variable) {
  auto *Of = dyn_cast<StructType>(Part.Of);
  if (Of != Variable.getAllocatedType() || Of->getNumElements() < 2)
    return;
  const StructLayout &Places = *Variable.getDataLayout().getStructLayout(Of);
  if (endOfMembersAt(Variable, Places.getSizeInBytes()) <=
      Places.getElementOffset(Of->getNumElements() - 1))
    Part.Of =
        StructType::get(Of->getContext(), Of->elements().drop_back(), true);
}

void markVariable(AllocaInst &Variable, StringRef Name, SourceTable &Sources) {
  Type *Of = Variable.getAllocatedType();
  if (const Instruction *Read =
          isPrivateToFunction(Variable) ? nullptr : readOfNeverSet(Variable)) {
    for (Instruction *Start : startsOf(Variable))
      startUnset(*Start, Variable, {0, Of, {}}, Mark::NeverSet,
                 Sources.placeOf(*Read, Name));
    return;
  }
  MapVector<uint64_t, PlainPart> Parts;
  collectParts(Variable, 0, Of, Parts);
  for (PlainPart &Part : make_second_range(Parts))
    dropTailPadding(Part, Variable);
  for (Instruction *Start : startsOf(Variable))
    for (const auto &[Offset, Part] : Parts)
      if (const Instruction *Early = firstEarlyLoad(Variable, Part, *Start))
        startUnset(*Start, Variable, Part, Mark::Unset,
                   Sources.placeOf(*Early, Name));
}

/// The compilers' own variables have no name, or a dot in it.
void markVariables(Function &Code, SourceTable &Sources) {
  const DenseMap<const Value *, StringRef> Names = describedNamesIn(Code);
  for (Instruction *Step : to_vector(make_pointer_range(Code.front())))
    if (auto *Variable = dyn_cast<AllocaInst>(Step);
        Variable && hasSmallFixedSize(*Variable) &&
        !Variable->isArrayAllocation())
      if (const StringRef Name = Names.contains(Variable) ? Names.at(Variable)
                                                          : Variable->getName();
          !Name.empty() && !Name.contains('.'))
        markVariable(*Variable, Name, Sources);
}

/// The `and` or `or` with which a load's value goes back to its place; or null.
const Instruction *maskingStepOf(const LoadInst &Load) {
  const User *First = Load.hasOneUse() ? Load.user_back() : nullptr;
  // C computes with a narrow word as an int.
  if (isa_and_nonnull<ZExtInst, SExtInst>(First) && First->hasOneUse())
    First = First->user_back();
  const auto *Step = dyn_cast_if_present<BinaryOperator>(First);
  return Step && Step->isBitwiseLogicOp() ? Step : nullptr;
}

bool movesMask(const Instruction &Step, unsigned Opcode) {
  using namespace PatternMatch;
  const auto Field = m_ZExtOrSExtOrSelf(m_Shl(m_ConstantInt(), m_Value()));
  return Step.getOpcode() == Opcode &&
         (Opcode == Instruction::And
              ? match(&Step,
                      m_c_And(m_Value(), m_ZExtOrSExtOrSelf(m_Not(Field))))
              : match(&Step, m_c_Or(m_Value(), Field)));
}

/// Whether the load is part of `w = w & ~(1 << k) | v`, or of either half of
/// `if (v) w |= 1 << k; else w &= ~(1 << k)`.
bool assignsChosenBits(const LoadInst &Load) {
  const Instruction *Step = maskingStepOf(Load);
  const bool Clears = Step && movesMask(*Step, Instruction::And);
  if (!Clears && !(Step && movesMask(*Step, Instruction::Or)))
    return false;
  if (Clears && any_of(Step->users(), [](const User *By) {
        return cast<Instruction>(By)->getOpcode() == Instruction::Or;
      }))
    return true;
  const BasicBlock *Choice = Load.getParent()->getSinglePredecessor();
  return Choice && any_of(successors(Choice), [&](const BasicBlock *Other) {
           return Other != Load.getParent() && Other->getSinglePredecessor() &&
                  any_of(*Other, [Clears](const Instruction &Twin) {
                    return movesMask(Twin, Clears ? Instruction::Or
                                                  : Instruction::And);
                  });
         });
}

/// Unoptimized code computes the address of `a[i] = a[i] & m` twice.
bool areSpelledAlike(const Value *Left, const Value *Right,
                     unsigned Depth = 8) {
  const auto *First = dyn_cast<Instruction>(Left),
             *Second = dyn_cast<Instruction>(Right);
  return Left == Right ||
         (Depth && First && Second &&
          !isa<AllocaInst, CallBase, PHINode>(First) &&
          First->isSameOperationAs(Second) &&
          all_of(zip(First->operands(), Second->operands()),
                 [Depth](const auto &Pair) {
                   return areSpelledAlike(std::get<0>(Pair), std::get<1>(Pair),
                                          Depth - 1);
                 }));
}

/// For `w = w & Mask | v` with a constant mask, the bytes that it assigns only
/// in part; else 0.
APInt partlyAssignedBytes(const LoadInst &Load) {
  using namespace PatternMatch;
  APInt Bytes(Load.getType()->getIntegerBitWidth(), 0);
  const Instruction *Masked = maskingStepOf(Load);
  const APInt *Mask = nullptr;
  if (!Masked || !match(Masked, m_OneUse(m_c_And(m_Value(), m_APInt(Mask)))))
    return Bytes;
  const Instruction *Step = Masked;
  do
    Step = cast<Instruction>(Step->user_back());
  while (Step->hasOneUse() &&
         (Step->getOpcode() == Instruction::Or || isa<TruncInst>(Step)));
  const auto *Store = dyn_cast<StoreInst>(Step);
  if (!Store || Store->getValueOperand() == Masked ||
      !areSpelledAlike(Store->getPointerOperand(), Load.getPointerOperand()))
    return Bytes;
  for (unsigned First = 0; First + 8 <= Bytes.getBitWidth(); First += 8)
    if (const APInt Byte = Mask->extractBits(8, First);
        !Byte.isZero() && !Byte.isAllOnes())
      Bytes.setBits(First, First + 8);
  return Bytes;
}

/// Memory has no states for single bits, so assigning some bits of a word sets
/// their neighbours too.
void markAssignedBits(LoadInst &Load) {
  const bool AssignsBitField =
      isPartialUpdate(Load) &&
      cast<Instruction>(Load.user_back())->getOpcode() == Instruction::And;
  const bool SetsAll = AssignsBitField || assignsChosenBits(Load);
  const APInt Bytes = !SetsAll && Load.getType()->isIntegerTy()
                          ? partlyAssignedBytes(Load)
                          : APInt();
  if (!SetsAll && Bytes.isZero())
    return;
  Use &Only = *Load.use_begin();
  IRBuilder<> At(Load.getNextNode());
  Value *AsSet = addMark(At, Mark::AsSet, Load.getType(), &Load);
  if (!SetsAll)
    AsSet = At.CreateAnd(AsSet, Bytes);
  Only.set(SetsAll ? AsSet : At.CreateOr(AsSet, At.CreateAnd(&Load, ~Bytes)));
}

/// The runtime combines the private copies out of sight, and one that is unset
/// spoils the result. Their addresses are in a list that the call is given.
void markPrivateCopies(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  const StringRef Name = Callee ? Callee->getName() : "";
  if (!Name.starts_with("__kmpc_reduce") &&
      !(Name.starts_with("__kmpc_") && Name.contains("_reduce_nowait")))
    return;
  IRBuilder<> At(&Call);
  for (Instruction &Step : instructions(*Call.getFunction())) {
    auto *Entry = dyn_cast<StoreInst>(&Step);
    if (!Entry || Entry->getParent() != Call.getParent() ||
        !Entry->comesBefore(&Call) ||
        !Entry->getValueOperand()->getType()->isPointerTy() ||
        none_of(Call.args(), [Entry](const Use &Given) {
          return Given->stripPointerCasts() ==
                 baseOf(Entry->getPointerOperand());
        }))
      continue;
    auto *Copy = dyn_cast<AllocaInst>(baseOf(Entry->getValueOperand()));
    if (!Copy)
      continue;
    Type *Of = Copy->getAllocatedType();
    if (Of->isSingleValueType() && !Copy->isArrayAllocation())
      addMark(At, Mark::Use, At.getVoidTy(), At.CreateLoad(Of, Copy));
    else
      addMark(
          At, Mark::UseMemory, At.getVoidTy(),
          {Copy, At.CreateMul(
                     At.CreateZExt(Copy->getArraySize(), At.getInt64Ty()),
                     At.getInt64(Call.getDataLayout().getTypeAllocSize(Of)))});
  }
}

Constant *poisonFor(Type *Of, const DataLayout &Layout) {
  if (Of->isPtrOrPtrVectorTy() || Layout.getTypeSizeInBits(Of) % 8 != 0)
    return Constant::getNullValue(Of);
  return ConstantExpr::getBitCast(
      ConstantInt::get(Of->getContext(),
                       APInt::getSplat(Layout.getTypeSizeInBits(Of),
                                       APInt(8, layout::PoisonByte))),
      Of);
}

} // namespace

Value *addMark(IRBuilder<> &At, Mark Kind, Type *Result,
               ArrayRef<Value *> Operands) {
  auto *Signature = FunctionType::get(
      Result,
      map_to_vector(Operands, [](Value *Given) { return Given->getType(); }),
      false);
  std::string Name = MarkPrefix.str();
  raw_string_ostream(Name) << static_cast<int>(Kind) << *Signature;
  auto *Callee = cast<Function>(At.GetInsertBlock()
                                    ->getModule()
                                    ->getOrInsertFunction(Name, Signature)
                                    .getCallee());
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  Callee->setNoSync();
  Callee->addFnAttr(Attribute::NoCallback);
  // Otherwise OpenMPOpt would keep a kernel from running in SPMD mode.
  Callee->addFnAttr("llvm.assume", "omp_no_openmp,ompx_spmd_amenable");
  if (Kind == Mark::Use)
    Callee->setOnlyAccessesInaccessibleMemory();
  else if (Kind != Mark::UseMemory)
    Callee->setDoesNotAccessMemory();
  return At.CreateCall(Callee, Operands);
}

std::optional<Mark> markOf(const Value &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  StringRef Name = Callee ? Callee->getName() : "";
  if (!Name.consume_front(MarkPrefix))
    return std::nullopt;
  return static_cast<Mark>(Name[0] - '0');
}

void addMarks(Module &Unit) {
  SourceTable Sources(Unit);
  for (Function *Code : to_vector(make_pointer_range(Unit))) {
    if (Code->isDeclaration() || !isProgramsOwn(*Code))
      continue;
    markVariables(*Code, Sources);
    for (Instruction *Step : to_vector(make_pointer_range(instructions(*Code))))
      if (auto *Load = dyn_cast<LoadInst>(Step))
        markAssignedBits(*Load);
      else if (auto *Call = dyn_cast<CallBase>(Step))
        markPrivateCopies(*Call);
  }
}

bool isPrivateToFunction(const AllocaInst &Variable) {
  SetVector<const Value *> Pointers;
  Pointers.insert(&Variable);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (const Use &OfPointer : Pointers[Next]->uses()) {
      auto *By = cast<Instruction>(OfPointer.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(By) &&
          By->getType()->isPointerTy() && baseOf(By) == &Variable)
        Pointers.insert(By);
      else if (isa<StoreInst>(By)
                   ? OfPointer.getOperandNo() == 0
                   : !isa<LoadInst, ICmpInst, MemIntrinsic>(By) &&
                         !By->isLifetimeStartOrEnd())
        return false;
    }
  return hasSmallFixedSize(Variable);
}

void unmarkVisibleVariables(Function &Code) {
  if (Code.hasOptNone() && isForCpu(*Code.getParent()))
    return;
  for (const Access &Item : operationsOf(Code).Accesses) {
    if (!isa<StoreInst, MemSetInst>(Item.By) ||
        markOf(*Item.By->getOperand(isa<StoreInst>(Item.By) ? 0 : 1)) !=
            Mark::Unset)
      continue;
    // After optimization, the value may also go where the program copied it.
    if (const auto *Variable = dyn_cast<AllocaInst>(baseOf(*Item.Pointer));
        Variable && !isPrivateToFunction(*Variable))
      Item.By->eraseFromParent();
  }
}

void removeMarks(Module &Unit) {
  for (Function &Callee : make_early_inc_range(Unit)) {
    if (!Callee.getName().starts_with(MarkPrefix))
      continue;
    while (!Callee.use_empty()) {
      auto *Call = cast<CallInst>(Callee.user_back());
      const auto Kind = markOf(*Call);
      if (Kind == Mark::Unset || Kind == Mark::NeverSet)
        Call->replaceAllUsesWith(
            poisonFor(Call->getType(), Unit.getDataLayout()));
      else if (Kind == Mark::AsSet)
        Call->replaceAllUsesWith(Call->getArgOperand(0));
      else if (Kind == Mark::IsSet)
        Call->replaceAllUsesWith(ConstantInt::getTrue(Call->getType()));
      Call->eraseFromParent();
    }
    Callee.eraseFromParent();
  }
}

} // namespace ompxray::pass
