#include "compiler/pass/host/SkippedUpdates.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The runtime's update that Call makes, itself or in the task that it
/// allocates; or null.
CallBase *updateMadeBy(CallBase &Call, unsigned Depth = 0) {
  constexpr unsigned EntryParameter = 5, DeepestInTask = 2;
  Function *Callee = Call.getCalledFunction();
  const StringRef Name = Callee ? Callee->getName() : "";
  if (Name.starts_with("__tgt_target_data_update"))
    return &Call;
  if (Depth == 0)
    Callee = Name.starts_with("__kmpc_omp_") && Name.ends_with("task_alloc")
                 ? dyn_cast<Function>(Call.getArgOperand(EntryParameter))
                 : nullptr;
  if (Callee && Depth < DeepestInTask)
    for (Instruction &Step : instructions(*Callee))
      if (auto *Inner = dyn_cast<CallBase>(&Step))
        if (CallBase *Update = updateMadeBy(*Inner, Depth + 1))
          return Update;
  return nullptr;
}

/// The elements of a constant map array; empty for any other value.
SmallVector<Value *> elementsOf(Value *Array) {
  SmallVector<Value *> Elements;
  if (auto *Global = dyn_cast<GlobalVariable>(Array);
      Global && Global->hasInitializer())
    while (Constant *Next =
               Global->getInitializer()->getAggregateElement(Elements.size()))
      Elements.push_back(Next);
  return Elements;
}

/// Computes, in the branch that skips a directive, what the other branch would
/// have. The condition may be what makes that safe, as in `if (grid)`.
class Speculator {
public:
  Speculator(IRBuilder<> &At, const DominatorTree &Order)
      : At(At), Order(Order) {}

  /// Null if it takes a call, or anything else that could do harm.
  Value *valueOf(Value *Original) {
    auto *Step = dyn_cast_or_null<Instruction>(Original);
    if (!Step || Order.dominates(Step, &*At.GetInsertPoint()))
      return Original;
    if (const auto Known = Copies.find(Step); Known != Copies.end())
      return Known->second;
    Value *Copy = copyOf(*Step);
    return Copies[Step] = Copy;
  }

private:
  Value *copyOf(Instruction &Step);
  Value *peek(LoadInst &Load, Value *Source);

  IRBuilder<> &At;
  const DominatorTree &Order;
  DenseMap<Value *, Value *> Copies;
};

Value *Speculator::peek(LoadInst &Load, Value *Source) {
  Type *Loaded = Load.getType();
  const DataLayout &Layout = Load.getDataLayout();
  if (isa<AllocaInst>(Source)) {
    LoadInst *Direct = At.CreateAlignedLoad(Loaded, Source, Load.getAlign());
    Direct->setNoSanitizeMetadata();
    return At.CreateFreeze(Direct);
  }
  if (!Loaded->isIntOrPtrTy() || Layout.getTypeStoreSize(Loaded) > 8)
    return nullptr;
  CallInst *Word = At.CreateCall(
      Load.getModule()->getOrInsertFunction("ompxray_peek", At.getInt64Ty(),
                                            Source->getType(), At.getInt64Ty()),
      {Source, At.getInt64(Layout.getTypeStoreSize(Loaded))});
  Word->setDoesNotThrow();
  return Loaded->isPointerTy() ? At.CreateIntToPtr(Word, Loaded)
                               : At.CreateTrunc(Word, Loaded);
}

Value *Speculator::copyOf(Instruction &Step) {
  auto *Load = dyn_cast<LoadInst>(&Step);
  if (Load ? !Load->isSimple()
           : isa<CallBase, PHINode>(Step) ||
                 !isSafeToSpeculativelyExecute(&Step))
    return nullptr;
  SmallVector<Value *> Operands;
  for (Value *Operand : Step.operands())
    if (!Operands.emplace_back(valueOf(Operand)))
      return nullptr;
  if (Load)
    return peek(*Load, Operands[0]);
  Instruction *Copy = Step.clone();
  Copy->dropPoisonGeneratingFlags();
  for (const auto &[Index, Operand] : enumerate(Operands))
    Copy->setOperand(Index, Operand);
  return At.CreateFreeze(At.Insert(Copy));
}

/// The blocks from the start of an if clause's first branch to Call, in
/// reverse. Only Call's own if the directive has no such clause.
SmallVector<BasicBlock *> guardedBlocksOf(CallBase &Call,
                                          const DominatorTree &Order) {
  SmallVector<BasicBlock *> Blocks;
  for (const DomTreeNode *Node = Order.getNode(Call.getParent()); Node;
       Node = Node->getIDom())
    if (Blocks.emplace_back(Node->getBlock())
            ->getName()
            .starts_with("omp_if.then"))
      return Blocks;
  return {Call.getParent()};
}

/// The other branch of that clause. Only a stand-alone directive's is empty.
BasicBlock *skippingBranchOf(BasicBlock &Then) {
  BasicBlock *Test = Then.getSinglePredecessor();
  BasicBlock *Else = Test && Test->getTerminator()->getNumSuccessors() == 2
                         ? Test->getTerminator()->getSuccessor(1)
                         : nullptr;
  return Else && Else->getName().starts_with("omp_if.else") && Else->size() == 1
             ? Else
             : nullptr;
}

struct UpdateItem {
  /// Null if the code has an unexpected form.
  Value *Begin = nullptr, *Size = nullptr;
  ConstantInt *MapType;
};

/// What the steps of Blocks before Call have last put into the map arrays.
SmallVector<UpdateItem> itemsOf(CallBase &Call, CallBase &Update,
                                ArrayRef<BasicBlock *> Blocks) {
  constexpr unsigned TypesParameter = 6;
  SmallVector<UpdateItem> Items;
  for (Value *MapType : elementsOf(Update.getArgOperand(TypesParameter)))
    Items.push_back({.MapType = cast<ConstantInt>(MapType)});
  for (BasicBlock *Block : reverse(Blocks))
    for (Instruction &Step : *Block) {
      if (&Step == &Call)
        break;
      auto *Store = dyn_cast<StoreInst>(&Step);
      if (!Store)
        continue;
      int64_t Offset = 0;
      const StringRef Array =
          GetPointerBaseWithConstantOffset(Store->getPointerOperand(), Offset,
                                           Step.getDataLayout())
              ->getName();
      const uint64_t Index = Offset / sizeof(uint64_t);
      if (Index < Items.size() && Array.starts_with(".offload_ptrs"))
        Items[Index] = {Store->getValueOperand(), nullptr,
                        Items[Index].MapType};
      else if (Index < Items.size() && Array.starts_with(".offload_sizes"))
        Items[Index].Size = Store->getValueOperand();
    }
  // The other sizes are in a constant, which the module has just before the
  // types.
  auto *Types = dyn_cast<GlobalVariable>(Update.getArgOperand(TypesParameter));
  if (Types && Types != &*Types->getParent()->global_begin())
    if (GlobalVariable &Sizes = *std::prev(Types->getIterator());
        Sizes.getName().starts_with(".offload_sizes"))
      for (auto [Item, Fixed] : zip(Items, elementsOf(&Sizes)))
        Item.Size = Item.Size ? Item.Size : Fixed;
  return Items;
}

/// clang 19 gives a member that points to pointers neither to nor from.
bool lacksDirection(const UpdateItem &Item) {
  constexpr uint64_t ToOrFrom = 0x3, PointerAndObject = 0x10;
  return (Item.MapType->getZExtValue() & (ToOrFrom | PointerAndObject)) ==
         PointerAndObject;
}

void announceIfSkipped(CallBase &Call, CallBase &Update,
                       const DominatorTree &Order) {
  auto *Ident = dyn_cast<Constant>(Update.getArgOperand(0));
  if (!Ident)
    return;
  const SmallVector<BasicBlock *> Blocks = guardedBlocksOf(Call, Order);
  const SmallVector<UpdateItem> Items = itemsOf(Call, Update, Blocks);
  const auto AnnounceAt = [&](Instruction *Before, const auto &Chosen) {
    IRBuilder<> At(Before);
    At.SetCurrentDebugLocation(Call.getDebugLoc());
    Speculator Skipped(At, Order);
    for (const auto &[Begin, Size, MapType] : Chosen) {
      Value *First = Skipped.valueOf(Begin);
      if (!First || !First->getType()->isPointerTy())
        continue;
      // A length that only a call can give stands for the rest of the mapping.
      Value *Length = Skipped.valueOf(Size);
      CallInst *Hook = At.CreateCall(
          Call.getModule()->getOrInsertFunction(
              "ompxray_skipped_update", At.getVoidTy(), At.getPtrTy(),
              At.getPtrTy(), At.getInt64Ty(), At.getInt64Ty()),
          {Ident, First, Length ? Length : At.getInt64(~uint64_t{0}), MapType});
      Hook->setDoesNotThrow();
      Hook->setTailCallKind(CallInst::TCK_NoTail);
    }
  };
  AnnounceAt(&Call, make_filter_range(Items, lacksDirection));
  if (BasicBlock *Else = skippingBranchOf(*Blocks.back()))
    AnnounceAt(Else->getTerminator(), Items);
}

} // namespace

void announceSkippedUpdates(Module &Unit) {
  for (Function *Code : to_vector(make_pointer_range(Unit))) {
    SmallVector<std::pair<CallBase *, CallBase *>> Updates;
    for (Instruction &Step : instructions(*Code))
      if (auto *Call = dyn_cast<CallBase>(&Step))
        if (CallBase *Update = updateMadeBy(*Call))
          Updates.emplace_back(Call, Update);
    if (Updates.empty())
      continue;
    const DominatorTree Order(*Code);
    for (const auto &[Call, Update] : Updates)
      announceIfSkipped(*Call, *Update, Order);
  }
}

} // namespace ompxray::pass
