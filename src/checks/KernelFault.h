// Explains a crash inside a kernel or the offload runtime.
#pragma once

#include "checks/Evidence.h"
#include "checks/Suspect.h"
#include "model/Finding.h"

#include <span>

namespace ompxray {

struct Crash {
  int Signal = 0;
  /// The address that faulted on the host; 0 if there is none.
  Address Accessed = 0;
  /// False when the runtime gave up before any kernel was submitted.
  bool KernelStarted = false;
  /// The kernel was launched with nowait, and another construct noticed.
  bool Deferred = false;
  /// The instruction that faulted on the host; 0 if there is none.
  Address Code = 0;
};

Finding explainCrash(Evidence &Known, const Crash &What, const Launch &Within,
                     std::span<const Suspect> Suspects);

/// A finding for a copy that writes to read-only host memory, if there is one.
std::optional<Finding> explainReadOnlyCopy(Evidence &Known,
                                           const Launch &Within,
                                           std::span<const CopyBack> Copies);

/// A finding for each `declare target link` variable that is not mapped, and
/// whose null address can explain a kernel's fault.
std::vector<Finding> explainUnlinkedVariables(Evidence &Known,
                                              const Crash &What,
                                              const Launch &Within);

} // namespace ompxray
