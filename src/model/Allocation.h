// A piece of device memory that OpenMP manages: a mapping or a block.
#pragma once

#include "model/ArrayBounds.h"
#include "model/History.h"

namespace ompxray {

enum class Origin : std::uint8_t {
  /// A map clause, written or implied.
  Clause,
  /// The object that a user-defined mapper was applied to.
  Mapper,
  /// Holds only pointers that the runtime attaches.
  AttachedPointer,
  /// What describes a Fortran array; the data is another mapping.
  Descriptor,
  DeclareTarget,
  Association,
  /// omp_target_alloc.
  Block,
  /// Another allocator of the runtime; the memory may be pinned or managed.
  OtherBlock,
};

/// What a remembered verdict needs to hear about; see
/// DeviceTables::watchEpoch().
enum class Watch : std::uint8_t { Nothing, Release, Contents };

/// An entry that pairs two addresses for indirect calls, and holds no data of
/// the program's.
enum class CallTarget : std::uint8_t { None, Function, Vtable };

struct Allocation {
  /// 0 for a block.
  Address Host = 0;
  /// The pointer that the section was written against: p in p[16:8].
  Address HostBase = 0;
  Address Target = 0;
  std::uint64_t Size = 0;
  /// Null when the compiler gave none.
  const Variable *Name = nullptr;
  const Site *CreatedAt = nullptr;
  /// CreatedAt with its callers. Only a rebuilt program pays for them.
  const Site *CreatedThrough = nullptr;
  /// Of the Fortran array at HostBase, unless its type has them.
  const ArrayBounds *Bounds = nullptr;
  std::uint32_t DynamicRefs = 0;
  std::uint32_t HoldRefs = 0;
  std::int16_t Device = 0;
  /// Bytes that the runtime allocated in front of Target, for alignment.
  std::uint8_t Padding = 0;
  Origin From = Origin::Clause;
  Watch Watched = Watch::Nothing;
  CallTarget Calls = CallTarget::None;
  /// References that the runtime took for attaching a pointer, and never gives
  /// back. It stops at 255.
  std::uint8_t StrandedRefs = 0;
  /// Some bytes inside Received were never copied.
  bool HasGaps : 1 = false;
  /// The program has taken its device address.
  bool HasEscaped : 1 = false;
  /// The mapping's host data was freed, or has gone out of scope.
  bool HostDied : 1 = false;
  /// The allocation is an association, and its block was freed.
  bool BlockDied : 1 = false;
  /// The map type of the item that made it.
  bool IsMappedTo : 1 = false, IsMappedFrom : 1 = false;
  /// The smallest device range around all that was ever copied to it.
  AddressRange Received;
  History Past;

  AddressRange hostRange() const { return {Host, isBlock() ? 0 : Size}; }
  AddressRange targetRange() const { return {Target, Size}; }
  Address translate(Address HostAddress) const {
    return Target + (HostAddress - Host);
  }
  bool isBlock() const {
    return From == Origin::Block || From == Origin::OtherBlock;
  }
  /// Whether the allocation has device bytes of its own: it is not empty, an
  /// association or an entry for code.
  bool holdsData() const {
    return Size && From != Origin::Association && Calls == CallTarget::None;
  }
  /// The pointer through which kernels reach a `declare target link` variable.
  bool isLinkReference() const {
    return From == Origin::DeclareTarget && Name->Name.starts_with('&');
  }
  /// Whether the allocation's dynamic reference count is infinite.
  bool isPermanent() const {
    return From == Origin::DeclareTarget || From == Origin::Association;
  }
  /// False for the entries that the runtime makes, or fails to release, by
  /// itself.
  bool isProgramsOwn() const {
    return From == Origin::Association ||
           (From == Origin::Clause && StrandedRefs < 255 &&
            (!StrandedRefs || references() > StrandedRefs));
  }
  bool isDangling() const { return HostDied || BlockDied; }
  std::uint64_t references() const {
    return std::uint64_t{DynamicRefs} + HoldRefs;
  }
  bool isReferenced() const { return isPermanent() || DynamicRefs || HoldRefs; }
};

/// A copy to the device. It may still be queued, so Source stays readable.
struct Transfer {
  AddressRange Target;
  /// 0 for a copy from a device.
  Address Source = 0;
};

/// A copy from a device to the host.
struct CopyBack {
  AddressRange Target;
  Address Destination = 0;
  int DeviceNumber = 0;
};

struct ReleasedAllocation {
  Allocation Was;
  const Site *ReleasedAt = nullptr;
  /// PointerAttributes::Identity at the time of release.
  std::uint64_t Identity = 0;
};

} // namespace ompxray
