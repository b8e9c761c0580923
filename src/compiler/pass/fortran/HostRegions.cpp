#include "compiler/pass/fortran/HostRegions.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/fortran/OutlinedParts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// libomptarget's map types.
constexpr uint64_t PointerAndObjectBit = 0x10, ParameterBit = 0x20,
                   AttachBit = 0x4000;

class UseSearch {
public:
  VariableUses run(Value &Address, bool HoldsDescriptor) {
    Pending.insert({&Address, HoldsDescriptor});
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (size_t Next = 0; Next < Pending.size(); ++Next) {
      const auto Pointer = Pending[Next];
      for (Use &Mention : Pointer.getPointer()->uses())
        follow(Mention, Pointer.getInt());
    }
    return std::move(Found);
  }

private:
  void follow(Use &Mention, bool IsDescriptor) {
    auto *By = cast<Instruction>(Mention.getUser());
    auto *Store = dyn_cast<StoreInst>(By);
    if (isa<GetElementPtrInst>(By))
      Pending.insert({By, IsDescriptor});
    else if (Store && Mention.getOperandNo() == 0)
      followIntoParts(*Store, IsDescriptor);
    else if (IsDescriptor)
      followDescriptor(Mention);
    else if (Store || isa<AtomicRMWInst, AtomicCmpXchgInst>(By) ||
             (isa<MemIntrinsic>(By) && Mention.getOperandNo() == 0))
      addWrite(*By);
    else if (isa<LoadInst>(By))
      Found.Loads.push_back(By);
    else if (!isa<PtrToIntInst, ICmpInst>(By) && calleeNameOf(*By) != "free" &&
             !By->isLifetimeStartOrEnd())
      Found.HasOtherReads = true;
  }

  void followDescriptor(Use &Mention) {
    auto *By = cast<Instruction>(Mention.getUser());
    const bool IsFirst = Mention.getOperandNo() == 0;
    if (auto *Copy = dyn_cast<MemCpyInst>(By);
        Copy && isa<AllocaInst>(Copy->getDest()))
      Pending.insert({Copy->getDest(), true});
    else if (isa<LoadInst>(By) && By->getType()->isPointerTy())
      Pending.insert({By, false});
    else if (IsFirst && calleeNameOf(*By).starts_with("_FortranAAssign"))
      addWrite(*By);
    else if (!isa<StoreInst>(By) && !By->getType()->isIntegerTy())
      Found.HasOtherReads = true;
    else
      Found.HasOtherReads |= isa<CallBase>(By);
  }

  void followIntoParts(StoreInst &Store, bool IsDescriptor) {
    const auto Arrivals = arrivalsOf(Store);
    Found.HasOtherReads |= !Arrivals;
    for (LoadInst *Load : Arrivals.value_or(SmallVector<LoadInst *>()))
      Pending.insert({Load, IsDescriptor});
  }

  void addWrite(Instruction &Write) {
    const StringRef Block = Write.getParent()->getName();
    if (Block.starts_with("omp.private."))
      Found.IsCopiedIn |= Block.starts_with("omp.private.copy");
    else
      Found.Writes.push_back(&Write);
  }

  SetVector<PointerIntPair<Value *, 1, bool>> Pending;
  VariableUses Found;
};

DenseMap<const Value *, const DILocalVariable *>
declarationsIn(Function &Code) {
  DenseMap<const Value *, const DILocalVariable *> All;
  for (Instruction &Step : instructions(Code))
    for (const DbgVariableRecord &Record :
         filterDbgVars(Step.getDbgRecordRange()))
      if (Record.isAddressOfVariable())
        All[Record.getAddress()] = Record.getVariable();
  return All;
}

/// What the launch's arguments hold in that field; or null.
Value *launchField(const CallBase &Launch, unsigned Offset) {
  const auto Stores = storesAt(*Launch.getArgOperand(5), Offset);
  return Stores.size() == 1 ? Stores[0]->getValueOperand()->stripPointerCasts()
                            : nullptr;
}

/// The offsets in libomptarget's KernelArgsTy.
constexpr unsigned BeginsField = 16, SizesField = 24, TypesField = 32,
                   NamesField = 40;

/// Null for the arrays of a deferred launch, which lie in its task.
Value *elementOf(Value *Array, unsigned Index) {
  if (auto *Fixed = dyn_cast_if_present<GlobalVariable>(Array))
    return Fixed->getInitializer()->getAggregateElement(Index);
  if (!isa_and_nonnull<AllocaInst>(Array))
    return nullptr;
  if (const auto Stores = storesAt(*Array, int64_t{8} * Index); !Stores.empty())
    return Stores[0]->getValueOperand();
  for (User *By : Array->users())
    if (auto *Copy = dyn_cast<MemCpyInst>(By); Copy && Copy->getDest() == Array)
      return elementOf(Copy->getSource(), Index);
  return nullptr;
}

uint64_t mapTypeAt(GlobalVariable &Types, unsigned Index) {
  const auto *Bits = cast_if_present<ConstantInt>(elementOf(&Types, Index));
  return Bits ? Bits->getZExtValue() : 0;
}

/// flang widens a scalar through a variable of its own.
LoadInst *scalarLoadBehind(Value *Passed) {
  auto *Widened = dyn_cast_if_present<LoadInst>(Passed);
  if (!Widened ||
      !Widened->getPointerOperand()->getName().starts_with(".casted"))
    return nullptr;
  const auto Stores = storesAt(*Widened->getPointerOperand(), 0);
  return Stores.size() == 1 ? dyn_cast<LoadInst>(Stores[0]->getValueOperand())
                            : nullptr;
}

/// The parameters that are addresses stand in the order of their map items. The
/// runtime's own may follow in either list.
void addCaptures(HostRegion &Region, CallBase &Call) {
  const auto Declarations = declarationsIn(*Region.Fallback);
  const unsigned Count = Region.Types->getValueType()->getArrayNumElements();
  unsigned Item = 0;
  for (Argument &Parameter : Region.Fallback->args()) {
    if (!Parameter.getType()->isPointerTy())
      continue;
    while (Item < Count && !(mapTypeAt(*Region.Types, Item) & ParameterBit))
      ++Item;
    if (Item == Count)
      return;
    Region.Captures.push_back(
        {&Parameter, Declarations.lookup(&Parameter), Item,
         Call.getArgOperand(Parameter.getArgNo()),
         scalarLoadBehind(
             elementOf(launchField(*Region.Launch, BeginsField), Item))});
    ++Item;
  }
}

void addCopies(HostRegion &Region) {
  SetVector<Function *> Parts;
  Parts.insert(Region.Fallback);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const auto Declarations = declarationsIn(*Parts[Next]);
    for (Instruction &Step : instructions(*Parts[Next]))
      if (auto *Storage = dyn_cast<AllocaInst>(&Step);
          Storage && Storage->getName().starts_with("omp.private.alloc") &&
          Declarations.contains(Storage))
        Region.Copies.push_back({Storage, Declarations.at(Storage)});
      else if (Function *Part = partStartedBy(Step))
        Parts.insert(Part);
  }
}

} // namespace

Instruction *VariableUses::unreadWrite() const {
  const auto *Found = find_if(Writes, [this](Instruction *Write) {
    // LLVM's OpenMP builder gives this name to the end of an iteration.
    SmallPtrSet<BasicBlock *, 4> Ends;
    for (BasicBlock &Block : *Write->getFunction())
      if (Block.getName().starts_with("omp_") &&
          Block.getName().contains(".inc"))
        Ends.insert(&Block);
    return none_of(Loads, [&](const Instruction *Load) {
      return Load->getFunction() != Write->getFunction() ||
             isPotentiallyReachable(Write, Load, &Ends);
    });
  });
  return HasOtherReads || Found == Writes.end() ? nullptr : *Found;
}

VariableUses usesOf(Value &Address, bool HoldsDescriptor) {
  return UseSearch().run(Address, HoldsDescriptor);
}

// The items of a descriptor come before that of its data.
std::pair<Value *, Value *>
HostRegion::sectionOf(const Capture &Variable) const {
  if (Variable.Passing)
    return {Variable.Original,
            ConstantInt::get(Type::getInt64Ty(Launch->getContext()),
                             Launch->getDataLayout().getTypeStoreSize(
                                 Variable.Passing->getType()))};
  unsigned Data = Variable.Item;
  for (unsigned Next = Data + 1; const uint64_t Bits = mapTypeAt(*Types, Next);
       ++Next) {
    if (Bits & ParameterBit)
      break;
    if (Bits & (PointerAndObjectBit | AttachBit))
      Data = Bits & AttachBit ? Next - 1 : Next;
  }
  return {elementOf(launchField(*Launch, BeginsField), Data),
          elementOf(launchField(*Launch, SizesField), Data)};
}

std::vector<HostRegion> hostRegionsOf(Module &Unit) {
  std::vector<HostRegion> Regions;
  Function *Entry =
      isFromFlang(Unit) ? Unit.getFunction("__tgt_target_kernel") : nullptr;
  for (User *By : Entry ? to_vector(Entry->users()) : SmallVector<User *>()) {
    auto *Launch = cast<CallBase>(By);
    StringRef Name = Launch->getArgOperand(4)->getName();
    Name.consume_front(".");
    Name.consume_back(".region_id");
    HostRegion Region{
        Unit.getFunction(Name), Launch,
        dyn_cast_if_present<GlobalVariable>(launchField(*Launch, TypesField)),
        dyn_cast_if_present<GlobalVariable>(launchField(*Launch, NamesField))};
    if (!Region.Fallback || !Region.Types)
      continue;
    // A region with an if clause has a second call.
    const auto Call =
        find_if(Region.Fallback->users(), [Launch](const User *Other) {
          return isa<CallBase>(Other) &&
                 cast<CallBase>(Other)->getFunction() == Launch->getFunction();
        });
    if (Call == Region.Fallback->user_end())
      continue;
    addCaptures(Region, *cast<CallBase>(*Call));
    addCopies(Region);
    Regions.push_back(std::move(Region));
  }
  return Regions;
}

} // namespace ompxray::pass
