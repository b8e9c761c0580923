#include "compiler/pass/device/Segments.h"

#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Each span's pointer takes registers from the test to its last access.
constexpr size_t MaxSpans = 8;

/// A GPU's threads must all reach the same copy of a convergent call, and most
/// other calls can change what the test has seen.
bool fitsInSegment(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (!Call)
    return !isa<AllocaInst, PHINode>(Step) && !Step.isEHPad();
  const Function *Callee = Call->getCalledFunction();
  return !Call->isConvergent() && !Call->cannotDuplicate() &&
         !Call->isMustTailCall() &&
         (isa<IntrinsicInst>(Call) || Call->doesNotAccessMemory() ||
          (Callee && isMathFunction(*Callee)));
}

Segment::Span spanOf(const CheckedAccess &Access) {
  const DataLayout &Layout = Access.By->getDataLayout();
  int64_t Offset = 0;
  Value *Pointer =
      GetPointerBaseWithConstantOffset(Access.address(), Offset, Layout);
  return {Access.section(),
          Pointer,
          Access.Reads,
          Offset,
          Offset + static_cast<int64_t>(Access.Size),
          Access.flags()};
}

class SegmentFinder {
public:
  SegmentFinder(const CheckCode &Added, const CheckedAccesses &Accesses,
                const QuietValues &Quiet)
      : Added(Added), Accesses(Accesses), Quiet(Quiet) {}

  void scan(BasicBlock &Head);

  std::vector<Segment> Found;

private:
  void add(Instruction &Step);
  bool collectSteps(Value *Result, SetVector<Instruction *> &Steps) const;
  bool makeAvailable(ArrayRef<Value *> Needed);
  Segment::Span *spanLike(const Segment::Span &New);
  void close();

  const CheckCode &Added;
  const CheckedAccesses &Accesses;
  const QuietValues &Quiet;
  Segment Open;
  /// The steps of Open that come after this one need no second version.
  Instruction *Last = nullptr;
  /// The access that the latest check is for.
  const Instruction *Awaited = nullptr;
  bool HasWrites = false;
};

/// Adds the steps of Open that Result needs, in their order. False if one of
/// them cannot be moved in front of it.
bool SegmentFinder::collectSteps(Value *Result,
                                 SetVector<Instruction *> &Steps) const {
  auto *Step = dyn_cast<Instruction>(Result);
  if (!Step || !Open.Steps.contains(Step) || Steps.contains(Step))
    return true;
  const auto *Load = dyn_cast<LoadInst>(Step);
  return !Quiet.constantOf(Step) &&
         (Load ? Load->isSimple() && !HasWrites
               : !Step->mayReadOrWriteMemory() &&
                     isSafeToSpeculativelyExecute(Step)) &&
         all_of(Step->operands(),
                [&](Value *Operand) { return collectSteps(Operand, Steps); }) &&
         Steps.insert(Step);
}

bool SegmentFinder::makeAvailable(ArrayRef<Value *> Needed) {
  SetVector<Instruction *> Steps;
  if (!all_of(Needed, [&](Value *Each) { return collectSteps(Each, Steps); }))
    return false;
  if (Steps.empty())
    return true;
  Instruction *First = Open.Steps.front();
  if (Steps.contains(First) || Steps.contains(Last))
    return false;
  for (Instruction *Step : Steps) {
    Step->moveBefore(*First->getParent(), First->getIterator());
    Open.Steps.remove(Step);
  }
  return true;
}

Segment::Span *SegmentFinder::spanLike(const Segment::Span &New) {
  auto *Same = find_if(Open.Spans, [&New](const Segment::Span &Old) {
    return Old.Section == New.Section && Old.Pointer == New.Pointer &&
           Old.IsRead == New.IsRead;
  });
  return Same == Open.Spans.end() ? nullptr : Same;
}

void SegmentFinder::close() {
  while (!Open.Steps.empty() && Open.Steps.back() != Last)
    Open.Steps.pop_back();
  const BasicBlock *Stretch = Open.Stretch;
  if (Last)
    Found.push_back(std::exchange(Open, {.Stretch = Stretch}));
  Last = nullptr;
  HasWrites = false;
}

void SegmentFinder::add(Instruction &Step) {
  const bool IsDropped = Quiet.constantOf(&Step) || Quiet.blockAfter(Step);
  if (!IsDropped && !fitsInSegment(Step))
    return close();

  SmallVector<Value *> Needed;
  if (IsDropped)
    copy_if(Step.operand_values(), std::back_inserter(Needed),
            [this](const Value *Any) { return Quiet.isAssumedZero(Any); });
  const size_t Assumptions = Needed.size();
  std::optional<Segment::Span> Span;
  if (const auto Access = Accesses.find(&Step); Access != Accesses.end()) {
    Span = spanOf(Access->second);
    Needed.append({Span->Section, Span->Pointer});
    Awaited = Access->second.By;
  }
  if ((Span && Open.Spans.size() == MaxSpans && !spanLike(*Span)) ||
      !makeAvailable(Needed))
    close();

  Open.AssumedZero.insert(Needed.begin(), Needed.begin() + Assumptions);
  if (Span && Span->IsRead)
    Open.Reads.push_back(*Span);
  if (Segment::Span *Same = Span ? spanLike(*Span) : nullptr) {
    Same->Begin = std::min(Same->Begin, Span->Begin);
    Same->End = std::max(Same->End, Span->End);
  } else if (Span) {
    Open.Spans.push_back(*Span);
  } else {
    Open.AsksForNotes |= Added.Questions.contains(&Step);
  }
  if (IsDropped || &Step == Awaited ||
      any_of(Step.operand_values(),
             [this](const Value *Any) { return Quiet.constantOf(Any); }))
    Last = &Step;
  if (!Last)
    return;
  Open.Steps.insert(&Step);
  HasWrites |= !IsDropped && Step.mayWriteToMemory();
  // Another thread's notes may be visible from here on.
  if (Step.isAtomic() || Step.isVolatile())
    close();
}

void SegmentFinder::scan(BasicBlock &Head) {
  Open.Stretch = &Head;
  for (Instruction *Step = &*Head.getFirstNonPHIIt();;) {
    BasicBlock *After = Quiet.blockAfter(*Step);
    if (Step->isTerminator() && !After)
      return close();
    add(*std::exchange(Step, After ? &After->front() : Step->getNextNode()));
  }
}

} // namespace

std::vector<Segment> segmentsOf(Function &Code, const CheckCode &Added,
                                const CheckedAccesses &Accesses,
                                const QuietValues &Quiet) {
  SegmentFinder Finder(Added, Accesses, Quiet);
  for (BasicBlock *Block : ReversePostOrderTraversal(&Code))
    if (!Quiet.continuesAnother(*Block))
      Finder.scan(*Block);
  return std::move(Finder.Found);
}

} // namespace ompxray::pass
