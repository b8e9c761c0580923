#include "checks/races/KernelThread.h"

namespace ompxray::races {

Worker &KernelThread::push() {
  if (Depth == Pool.size())
    Pool.push_back(std::make_unique<Worker>());
  return *(Innermost = Pool[Depth++].get());
}

void KernelThread::pop() {
  Innermost->end();
  Innermost = --Depth ? Pool[Depth - 1].get() : nullptr;
}

std::uint64_t KernelThread::step(layout::RaceStep Step, std::uint64_t First,
                                 std::uint64_t Second, Address Frame) {
  using enum layout::RaceStep;
  if (Step == KernelBegin) {
    KernelRun *Run = std::exchange(Expected, nullptr);
    if (!Run || !Run->Number || First != layout::RaceVersion)
      return 0;
    Run->HasStarted = true;
    push().beginKernel(*Run, Second, Frame);
    return 1;
  }
  if (Step == TeamBegin && First)
    push().beginTeam(*pointerTo<Worker>(First), Second, Frame);
  else if (Step == ThreadBegin && First)
    push().beginThread(*pointerTo<Worker>(First), Second);
  if (!Innermost)
    return 0;
  Worker &Current = *Innermost;
  switch (Step) {
  case Fork:
    Current.fork(Frame);
    return addressOf(&Current);
  case SerialBegin:
    Current.take(NumThreads, 1, 0);
    Current.fork(Frame);
    push().beginThread(Current, layout::memberOf(0, 1));
    break;
  case KernelEnd:
  case RegionEnd:
    pop();
    break;
  default:
    Current.take(Step, First, Second);
  }
  return 0;
}

} // namespace ompxray::races
