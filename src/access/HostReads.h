// Judges the host reads that spring a trap.
#pragma once

#include "support/Address.h"

namespace ompxray::access {

/// A load, a copy, or all the loads of one instruction in a loop.
struct HostLoad {
  AddressRange Bytes;
  /// Of each load. One that takes in padding is no use of that.
  std::uint64_t ElementSize = 0;
  /// The value may only be copied, so it may be uninitialized.
  bool MayOnlyCopy = false;
  /// The return address of its check.
  Address Code = 0;
};

void judgeHostRead(const HostLoad &Load);

/// Whether a copy from a device has left all of Bytes uninitialized.
bool isUnsetOnHost(AddressRange Bytes);
/// The host uses a value that was so when it was loaded from Bytes.
void reportUnsetUse(AddressRange Bytes, Address Code);

/// Code that was not rebuilt gets a pointer, and may write from there on. That
/// goes unseen where it stores the values that the host had.
void hostPointerEscaped(Address Begin);

} // namespace ompxray::access
