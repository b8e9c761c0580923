// Says what is known about a fatal signal.
#pragma once

#include <csignal>
#include <ucontext.h>

namespace ompxray {

struct FatalSignal {
  int Number;
  const siginfo_t &Info;
  const ucontext_t &Context;
  /// The thread was inside ompxray or the allocator.
  bool InterruptsAllocator;
  /// The program has a handler, which may resume it.
  bool IsHandled;
};

/// Allocates nothing. False for a signal that has nothing to do with
/// offloading.
bool isWorthReporting(const FatalSignal &Signal);

/// Call it on our own stack, on one thread at a time.
void reportCrash(const FatalSignal &Signal);

} // namespace ompxray
