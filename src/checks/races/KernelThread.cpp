#include "checks/races/KernelThread.h"

namespace ompxray::races {

Worker &KernelThread::takeWorker() {
  if (Idle.empty())
    return *(Innermost =
                 Workers.emplace_back(std::make_unique<Worker>()).get());
  Innermost = Idle.back();
  Idle.pop_back();
  return *Innermost;
}

std::uint64_t KernelThread::step(layout::RaceStep Step, std::uint64_t First,
                                 std::uint64_t Second, Address Frame) {
  using enum layout::RaceStep;
  switch (Step) {
  case KernelBegin: {
    KernelRun *Run = std::exchange(Expected, nullptr);
    if (!Run || !Run->Number || First != layout::RaceVersion)
      return 0;
    Run->HasStarted = true;
    takeWorker().beginKernel(*Run, OfKernel, Frame);
    break;
  }
  case TeamBegin:
    takeWorker().beginTeam(*pointerTo<Worker>(First), OfTeam, Second, Frame);
    break;
  case ThreadBegin:
    takeWorker().beginThread(*pointerTo<Worker>(First), Second);
    break;
  case Join:
    (Innermost = pointerTo<Worker>(First))->join();
    break;
  case Resume:
    Innermost = pointerTo<Worker>(First);
    break;
  case Fork:
    if (Innermost)
      Innermost->fork(First, Frame);
    break;
  case KernelEnd:
  case RegionEnd:
    if (Innermost) {
      Innermost->end();
      Idle.push_back(std::exchange(Innermost, nullptr));
    }
    break;
  default:
    if (Innermost)
      Innermost->take(Step, First, Second);
  }
  return addressOf(Innermost);
}

} // namespace ompxray::races
