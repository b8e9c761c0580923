// Reads host memory that may not be there.
#pragma once

#include "support/Address.h"

#include <cstddef>
#include <span>

namespace ompxray {

/// Fills Into from Source; false, and no fault, if any byte is unreadable.
bool safeRead(Address Source, std::span<std::byte> Into);

inline bool isReadable(Address Source) {
  std::byte Probe{};
  return safeRead(Source, {&Probe, 1});
}

/// Finds out by writing a word back as it was, so keep it for a crash.
bool isReadOnly(Address Source);

} // namespace ompxray
