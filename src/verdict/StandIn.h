// Answers for a program in which our library cannot change the exit status. The
// program runs as a child, and this process stands in for it: it passes signals
// on, and ends as the child does.
#pragma once

#include "verdict/ExitStatus.h"

#include <functional>
#include <sys/types.h>

namespace ompxray {

/// Calls Exec in a child that ends with this process, and leaves this thread's
/// signals blocked for standInFor(). If Exec returns, nothing has changed, and
/// the result is -1 with its errno.
pid_t startChild(const std::function<void()> &Exec);

/// Waits for the child, and ends the process with no exit handler.
[[noreturn]] void standInFor(pid_t Child, const Ending &Own);

} // namespace ompxray
