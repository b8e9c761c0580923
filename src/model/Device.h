// What is known about an offload device.
#pragma once

#include "model/DeviceBackend.h"

namespace ompxray {

/// Whether a host address works in a kernel.
enum class HostAccess : std::uint8_t {
  /// A host address faults on a GPU. The CPU device is held to the same rule.
  None,
  /// A host address works on this GPU, although the program did not ask for
  /// that.
  Incidental,
  /// The program relies on unified shared memory, and has it.
  Shared,
  /// The program relies on unified shared memory, and this GPU lacks it.
  Missing,
};

/// Small, so that checks can copy it out of the lock.
struct Device {
  /// Null for the CPU device and for a GPU whose vendor library we cannot ask.
  /// A back end is never destroyed.
  DeviceBackend *Backend = nullptr;
  /// The vendor of a GPU, and its number there.
  Vendor Api = Vendor::None;
  std::int16_t Ordinal = 0;
  bool IsCpu = false;
  /// Some kernel may call malloc.
  bool KernelsAllocate = false;
  bool ReadsPageableMemory = false;
  /// By `requires unified_shared_memory`, or by an APU's automatic zero-copy.
  bool SkipsMaps = false;
  /// Kernels look up the host's address of an `indirect` function, or of a
  /// vtable, before they call through it.
  bool TranslatesIndirectCalls = false;

  /// Also accepts the address just after an allocation, as an end pointer.
  std::optional<PointerAttributes> attributesOf(Address Value) const {
    if (!Backend)
      return std::nullopt;
    const auto Found = Backend->query(Value);
    return Found ? Found : Backend->query(Value - 1);
  }

  /// Whether the runtime may skip maps although the program did not ask.
  bool mayZeroCopy() const { return !IsCpu && Api != Vendor::Cuda; }

  HostAccess hostAccess() const {
    if (SkipsMaps)
      // AMD's runtime refuses to start such a program where it would fault.
      return Backend && Api != Vendor::Hip && !ReadsPageableMemory
                 ? HostAccess::Missing
                 : HostAccess::Shared;
    return ReadsPageableMemory ? HostAccess::Incidental : HostAccess::None;
  }
};

} // namespace ompxray
