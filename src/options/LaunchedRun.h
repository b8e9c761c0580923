// Lets the first process of a run, which the launcher became, learn what the
// others have found and checked. It may be a script or mpirun, which launches
// nothing itself.
#pragma once

#include <cstdint>

namespace ompxray {

inline constexpr const char *RunVariable = "OMPXRAY_RUN";

/// What a process has to say about its run; a set of bits.
enum RunNews : std::uint8_t {
  CheckedLaunch = 1,
  UncheckedLaunch = 2,
  /// A check that was asked for did not run.
  UnmetCheck = 4,
  /// FailingWarning and FailingError count only findings that reach the
  /// process's own fail-on.
  FailingWarning = 8,
  FailingError = 16,
};

/// In the launcher, before it starts the program.
void beginLaunchedRun();

/// The value of RunVariable at the first call, so that the program may clear
/// its environment afterwards. Empty outside a run.
const char *launchedRuns();

enum class RunRole : std::uint8_t { Alone, First, Descendant };
RunRole roleInRun();

// News reaches only the processes of one node. These three allocate nothing,
// and need no descriptor.

/// Tells the first process of each run that this one is part of, unless it is
/// that process. The news outlives a process that is killed.
void tellFirstProcess(unsigned News);
/// In the first process, for the program that it is about to become.
void keepRunNews(unsigned News);
/// In the first process, once, at its end.
unsigned takeRunNews();

} // namespace ompxray
