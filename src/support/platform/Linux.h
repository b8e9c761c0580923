// What differs between Linux systems: the size of a page and of the address
// space, and what the headers of glibc 2.28 lack.
#pragma once

#include "support/Address.h"

#include <bit>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ompxray {

/// Every page starts at a multiple of this.
inline constexpr Address SmallestPage = 4 << 10;

inline Address pageAround(Address Inside) {
  return Inside - Inside % getpagesize();
}

/// A program's addresses have so many bits, unless it asks for more: 47 on
/// x86-64, and 39 to 48 on aarch64. The first stack lies at their top.
inline unsigned userAddressBits() {
  static const unsigned Bits = std::bit_width(getauxval(AT_RANDOM));
  return Bits;
}

inline pid_t threadId() { return static_cast<pid_t>(syscall(SYS_gettid)); }

/// MADV_POPULATE_READ and _WRITE. Linux refuses them before 5.14.
inline constexpr int PopulateForReading = 22, PopulateForWriting = 23;
/// MREMAP_DONTUNMAP
inline constexpr int RemapWithoutUnmapping = 4;

} // namespace ompxray
