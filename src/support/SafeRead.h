// Reads host memory that may not be there.
#pragma once

#include "support/Address.h"

#include <cstddef>
#include <span>
#include <sys/uio.h>
#include <unistd.h>

namespace ompxray {

/// Fills Into from Source; false, and no fault, if any byte is unreadable.
inline bool safeRead(Address Source, std::span<std::byte> Into) {
  const iovec Local{Into.data(), Into.size()};
  const iovec Remote{pointerTo(Source), Into.size()};
  return process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0) ==
         static_cast<ssize_t>(Into.size());
}

inline bool isReadable(Address Source) {
  std::byte Probe{};
  return safeRead(Source, {&Probe, 1});
}

/// It finds out by writing a byte back as it was, so keep it for a crash.
inline bool isReadOnly(Address Source) {
  std::byte Same{};
  const iovec Local{&Same, 1}, Remote{pointerTo(Source), 1};
  return safeRead(Source, {&Same, 1}) &&
         process_vm_writev(getpid(), &Local, 1, &Remote, 1, 0) != 1;
}

} // namespace ompxray
