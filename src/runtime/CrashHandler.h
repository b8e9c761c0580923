// Reports the kernel behind a fatal signal, then lets the signal take the
// course that it would have taken.
#pragma once

namespace ompxray {

/// Idempotent. Called at the first construct, which is late enough for the
/// program to have set its own handlers.
void installCrashHandler();

/// Whether the calling thread's allocations avoid the program's heap from now
/// on. The front end that wraps the allocator sets this.
inline void (*UseSpareHeap)(bool) = [](bool) {};

} // namespace ompxray
