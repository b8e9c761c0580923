// The summary and the exit status.
#pragma once

namespace ompxray {

/// For a process that ends without its exit handlers, perhaps in a signal
/// handler or after vfork. Returns the status to end with, and takes seconds at
/// most.
int finishAbruptly(int Status) noexcept;

} // namespace ompxray
