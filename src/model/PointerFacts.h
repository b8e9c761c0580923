// What an address is, seen from one device.
#pragma once

#include "model/Allocation.h"
#include "model/Device.h"
#include "model/NativeAllocations.h"

#include <array>
#include <memory>
#include <optional>

namespace ompxray {

/// In the order of ompx_pointer_kind_t.
enum class PointerKind : std::uint8_t {
  Unknown,
  Null,
  /// A host address in this device's table.
  Mapped,
  Device,
  Freed,
  /// Memory of another device, or a host address mapped only there.
  OtherDevice,
  /// The host address just after a mapping, which the runtime does not match.
  OnePastEnd,
  Pinned,
  Managed,
  HostHeap,
  HostStack,
  HostGlobal,
  HostCode,
};

constexpr const char *nameOf(PointerKind Kind) {
  return std::array{"unknown",  "null",         "mapped",       "device",
                    "freed",    "other-device", "one-past-end", "pinned",
                    "managed",  "host-heap",    "host-stack",   "host-global",
                    "host-code"}[static_cast<std::size_t>(Kind)];
}

struct PointerFacts {
  Address Value = 0;
  int DeviceNumber = 0;
  Device On;
  PointerKind Kind = PointerKind::Unknown;
  /// The mapping or block that Kind refers to, if OpenMP made it.
  std::optional<Allocation> Alloc;
  /// Or the allocation, if we saw CUDA or HIP make it.
  std::optional<NativeAllocation> Native;
  /// Or the function or variable of a device image.
  std::shared_ptr<const DeviceSymbol> Symbol;
  /// Where a Freed allocation was released.
  const Site *ReleasedAt = nullptr;
  /// The object around Value, on Value's side of the bus; empty if unknown.
  AddressRange Extent;
  /// HIP has registered this host memory, under another address for kernels.
  bool IsRegisteredElsewhere = false;

  bool isHostAddress() const {
    return Kind >= PointerKind::HostHeap || Kind == PointerKind::OnePastEnd ||
           (Alloc && Extent == Alloc->hostRange());
  }

  /// Whether a kernel can use Value. Translated says that the runtime looks it
  /// up in the table first.
  bool isUsable(bool Translated) const {
    const HostAccess Access = On.hostAccess();
    return Kind == PointerKind::Null || Kind == PointerKind::Device ||
           Kind == PointerKind::Pinned || Kind == PointerKind::Managed ||
           (Kind == PointerKind::Mapped && Translated) ||
           (Access == HostAccess::Shared &&
            (isHostAddress() || Kind == PointerKind::Unknown));
  }
};

} // namespace ompxray
