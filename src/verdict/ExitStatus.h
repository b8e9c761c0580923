// Decides whether a process that would end with status 0 fails.
#pragma once

#include "options/LaunchedRun.h"
#include "options/Options.h"

namespace ompxray {

struct Ending {
  const Options &Chosen;
  /// The RunNews of this process itself.
  unsigned News = 0;
  /// Outside the launcher, whether the process does all the work of its run. A
  /// forked child does not, nor does a process that calls exec.
  bool IsWholeRun = false;
};

/// Whether the process's own news is enough to fail it.
bool failsByItself(const Ending &Own);

/// Status, or the exit-code in place of 0, with the reason on stderr unless
/// that is a finding of this process. The first process of a run answers for
/// all the others, so call this once.
int exitStatusOf(const Ending &Own, int Status);

} // namespace ompxray
