// Explicit tasks. As on a GPU, each runs at once on the thread that creates it,
// unless it depends on one that is detached.
#pragma once

#include "Team.h"

namespace ompxray::cpu {

void waitForAllTasksOf(Thread &Self);

/// Before a barrier, and at the thread's end.
inline void finishTasksOf(Thread &Self) {
  if (Self.team().Incomplete)
    waitForAllTasksOf(Self);
}

} // namespace ompxray::cpu
