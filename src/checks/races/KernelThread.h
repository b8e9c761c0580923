// A thread of the CPU device: the regions that it is in, innermost last.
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

  /// Null outside the kernels that are checked.
  Worker *Innermost = nullptr;
  Detector Accesses;

private:
  Worker &push();
  void pop();

  KernelRun *Expected = nullptr;
  std::vector<std::unique_ptr<Worker>> Pool;
  std::size_t Depth = 0;
};

} // namespace ompxray::races
