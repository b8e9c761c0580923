#include "compiler/pass/unset/NeverSet.h"

#include "compiler/pass/unset/UnsetCalls.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Empty for a pointer into the variable. Otherwise the offset from a pointer
/// at which the next one lies, and so on.
using PointerPath = std::vector<int64_t>;

class VariableSearch {
public:
  /// False if the variable's address gets out of sight.
  bool run(AllocaInst &Variable);
  bool dependsOnRead(Value *Result) const;

  SetVector<Instruction *> Reads;
  std::vector<Value *> Written;

private:
  void add(Value *Pointer, PointerPath Path) {
    if (Seen.emplace(Pointer, Path).second)
      Pending.emplace_back(Pointer, std::move(Path));
  }
  bool follow(Use &OfPointer, PointerPath Path);
  bool followStored(StoreInst &Store, PointerPath Path);
  bool followPassed(CallBase &Call, Use &OfPointer, const PointerPath &Path);

  std::set<std::pair<Value *, PointerPath>> Seen;
  std::vector<std::pair<Value *, PointerPath>> Pending;
};

bool VariableSearch::followStored(StoreInst &Store, PointerPath Path) {
  constexpr size_t LongestPath = 4;
  const DataLayout &Layout = Store.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Store.getPointerOperandType()), 0);
  Value *Holder = Store.getPointerOperand()->stripAndAccumulateConstantOffsets(
      Layout, Offset, true);
  Path.insert(Path.begin(), Offset.getSExtValue());
  add(Holder, Path);
  return isa<AllocaInst>(Holder) && Path.size() <= LongestPath;
}

bool VariableSearch::followPassed(CallBase &Call, Use &OfPointer,
                                  const PointerPath &Path) {
  const auto [Callee, IsRegion, Arguments] = handoverOf(Call);
  bool IsFollowed = false;
  for (const auto &[Index, Given] : Arguments) {
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
        Index >= Callee->arg_size())
      return false;
    // The arguments of a GPU's region are in a list.
    const bool IsListed = !is_contained(Call.args(), Given);
    if (Given == OfPointer.get())
      add(Callee->getArg(Index), Path);
    else if (IsListed && !Path.empty() &&
             Path[0] == 8 * (static_cast<int64_t>(Index) - FirstCapture))
      add(Callee->getArg(Index), {Path.begin() + 1, Path.end()});
    else
      continue;
    IsFollowed = true;
  }
  return IsFollowed;
}

bool VariableSearch::follow(Use &OfPointer, PointerPath Path) {
  auto *By = cast<Instruction>(OfPointer.getUser());
  if (auto *Member = dyn_cast<GetElementPtrInst>(By)) {
    const DataLayout &Layout = By->getDataLayout();
    APInt Offset(Layout.getIndexTypeSizeInBits(By->getType()), 0);
    if (!Path.empty() && !Member->accumulateConstantOffset(Layout, Offset))
      return false;
    if (!Path.empty())
      Path[0] -= Offset.getSExtValue();
    add(By, Path);
  } else if (isa<AddrSpaceCastInst>(By)) {
    add(By, Path);
  } else if (isa<LoadInst, AtomicRMWInst>(By) &&
             OfPointer.getOperandNo() == 0) {
    const auto *Update = dyn_cast<AtomicRMWInst>(By);
    if (Path.empty())
      Reads.insert(By);
    else if (Path[0] == 0)
      add(By, {Path.begin() + 1, Path.end()});
    return Path.empty()
               ? !Update || Update->getOperation() != AtomicRMWInst::Xchg
               : !By->getType()->isAggregateType();
  } else if (auto *Store = dyn_cast<StoreInst>(By)) {
    if (OfPointer.getOperandNo() == 0)
      return followStored(*Store, Path);
    if (Path.empty())
      Written.push_back(Store->getValueOperand());
  } else if (auto *Call = dyn_cast<CallBase>(By)) {
    return By->isLifetimeStartOrEnd() ||
           (isa<MemSetInst>(By) && markOf(*By->getOperand(1))) ||
           followPassed(*Call, OfPointer, Path);
  } else {
    return false;
  }
  return true;
}

bool VariableSearch::run(AllocaInst &Variable) {
  constexpr size_t MostPointers = 512;
  add(&Variable, {});
  while (!Pending.empty()) {
    const auto [Pointer, Path] = Pending.back();
    Pending.pop_back();
    for (Use &OfPointer : Pointer->uses())
      if (Seen.size() > MostPointers || !follow(OfPointer, Path))
        return false;
  }
  return true;
}

bool VariableSearch::dependsOnRead(Value *Result) const {
  SetVector<Value *> Inputs;
  Inputs.insert(Result);
  for (size_t Next = 0; Next < Inputs.size(); ++Next) {
    auto *Step = dyn_cast<Instruction>(Inputs[Next]);
    if (Reads.contains(Step))
      return true;
    if (Step && !isa<LoadInst, PHINode>(Step))
      Inputs.insert(Step->op_begin(), Step->op_end());
  }
  return false;
}

} // namespace

Instruction *readOfNeverSet(AllocaInst &Variable) {
  VariableSearch Search;
  return Search.run(Variable) && !Search.Reads.empty() &&
                 all_of(Search.Written,
                        [&](Value *Result) {
                          return Search.dependsOnRead(Result);
                        })
             ? Search.Reads.front()
             : nullptr;
}

} // namespace ompxray::pass
