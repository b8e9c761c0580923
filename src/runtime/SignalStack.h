// Gets a signal handler off the program's alternate signal stack.
#pragma once

namespace ompxray {

/// Calls Run(Data). On an alternate signal stack, which is seldom large enough
/// to read debug information, it moves to a stack of its own for that time. The
/// unwinder still finds the callers. With no memory for that, it calls nothing.
void runOffSignalStack(void (*Run)(void *), void *Data);

template <class Work> void runOffSignalStack(Work Run) {
  runOffSignalStack([](void *Data) { (*static_cast<Work *>(Data))(); }, &Run);
}

} // namespace ompxray
