// One of the system's threads, and the threads of a team that take turns on it.
#pragma once

#include "checks/races/Detector.h"

namespace ompxray::races {

class KernelThread {
public:
  /// The kernel that this thread is about to launch, or null.
  void expect(KernelRun *Next) { Expected = Next; }

  /// The arguments and the result are those of ompxray_race_step. Frame lies
  /// below the frame of its caller.
  std::uint64_t step(layout::RaceStep Step, std::uint64_t First,
                     std::uint64_t Second, Address Frame);

  /// The one whose turn it is. Null outside the kernels that are checked.
  Worker *Innermost = nullptr;
  Detector Accesses;

private:
  Worker &takeWorker();

  KernelRun *Expected = nullptr;
  std::vector<std::unique_ptr<Worker>> Workers;
  std::vector<Worker *> Idle;
  /// A launching thread has the kernel's own, besides that of each team.
  Team OfKernel, OfTeam;
};

} // namespace ompxray::races
