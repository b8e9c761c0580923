// Wrappers for the ways to end a process that run no exit handler.
#include "host/Allocator.h"
#include "runtime/Exit.h"

#include <cstdlib>
#include <unistd.h>

using namespace ompxray;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

OMPXRAY_WRAPPER void _exit(int Status) {
  OMPXRAY_REAL(_exit, void(int))(finishAbruptly(Status));
  __builtin_unreachable();
}

OMPXRAY_WRAPPER void _Exit(int Status) noexcept { _exit(Status); }

OMPXRAY_WRAPPER void quick_exit(int Status) noexcept {
  OMPXRAY_REAL(quick_exit, void(int))(finishAbruptly(Status));
  __builtin_unreachable();
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
