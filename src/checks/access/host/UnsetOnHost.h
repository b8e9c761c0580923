// The host's bytes that hold unset values from a device: as a copy brought
// them, or as rebuilt code has passed them on. Such a byte has a read trap, and
// is set again once that is gone. All of this is thread-safe.
#pragma once

#include "findings/CheckContext.h"
#include "model/Lines.h"

namespace ompxray::access {

/// Rebuilt code looks for tokens at calls, and tells where its variables go out
/// of scope, only once this is set.
extern "C" [[gnu::visibility("default")]] std::atomic<bool>
    ompxray_unset_active;

/// False in most programs, which are then spared a lock.
inline constinit std::atomic<bool> HasUnsetMarks = false;
inline bool mayHaveUnset() {
  return HasUnsetMarks.load(std::memory_order_relaxed);
}

/// Bytes of lines, in the order of their addresses.
using LineMasks = std::vector<std::pair<Address, ByteMask>>;

/// Adds the 64 bytes from Begin on, which need not be a line.
void addBytes(LineMasks &Into, Address Begin, ByteMask Bytes);

/// A copy from a device has brought these. Arrival is what a read of them would
/// be, but for its bytes and code.
void noteUnsetArrival(const HostRead &Arrival, const LineMasks &Bytes);
/// The token's value has been stored there.
void noteUnsetStore(Address At, std::uint64_t Token);
/// After a memcpy. Code is the return address of its check.
void noteUnsetCopy(Address Into, AddressRange From, Address Code);
/// As noteUnsetCopy(), in two steps of one thread, around a call that spoils
/// the source.
void keepUnsetForMove(AddressRange From, Address Code);
void finishUnsetMove(Address Into);
/// The range gets other values, is freed, or goes out of scope.
void forgetUnset(AddressRange Range);
/// As forgetUnset(), for the computed values from Begin to the end of its
/// object or page.
void forgetUnsetResults(Address Begin);
/// Call it before reads of the range are trapped for another reason.
void forgetOverwrittenUnset(AddressRange Range);

ByteMask unsetIn(Address Line);
bool hasUnset(AddressRange Range);
/// The token of a load of up to 8 bytes, or of the first 8 that have any.
std::uint64_t tokenOfLoad(AddressRange Bytes, Address Code);

/// The unset bytes among those that a copy brings to a section.
struct UnsetUpload {
  /// In the section's addresses.
  LineMasks Bytes;
  std::shared_ptr<const UnsetOrigin> Origin;
  /// Source has the byte for address A at A + Distance.
  DeviceBackend *Source = nullptr;
  Address Distance = 0;
};
UnsetUpload unsetToUpload(AddressRange Host, Address Destination);

// Call these with no lock held.

/// Code is the return address of the check at the use.
void reportUnsetUse(CheckContext &Ctx, std::uint64_t Token, Address Code);
void reportUnsetHandedOver(CheckContext &Ctx, std::uint64_t Token,
                           Address Code);
/// What becomes of elements where ompxray cannot follow them.
enum class HandOver : std::uint8_t {
  /// The elements stay in the program, in another order or place.
  Rearranged,
  /// The elements are written out, or copied to a kernel's private memory.
  Sent,
  ComputedWith,
};
void checkUnsetHandedOver(CheckContext &Ctx, AddressRange Bytes,
                          std::uint64_t ElementSize, HandOver How,
                          Address Code);
/// Code that was not rebuilt gets a pointer, and may read or write there.
void checkUnsetLent(CheckContext &Ctx, Address Begin, Address Code);
/// At exit: notes the results of unset values that no rebuilt code has used.
void reportUnusedResults(CheckContext &Ctx);

} // namespace ompxray::access
