// Explains a crash inside a kernel or the offload runtime.
#pragma once

#include "checks/BadPointer.h"
#include "checks/CheckContext.h"
#include "model/Diagnostic.h"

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

Diagnostic explainCrash(CheckContext &Ctx, const Crash &What, const Launch &L,
                        std::span<const BadPointer> BadPointers);

/// A finding for a copy that writes to read-only host memory, if there is one.
std::optional<Diagnostic> explainReadOnlyCopy(CheckContext &Ctx,
                                              const Launch &L,
                                              std::span<const CopyBack> Copies);

/// A finding for each `declare target link` variable that is not mapped, and
/// whose null address can explain a kernel's fault.
std::vector<Diagnostic>
explainUnlinkedVariables(CheckContext &Ctx, const Crash &What, const Launch &L);

} // namespace ompxray
