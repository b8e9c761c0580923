// What ompxray asks of a device's vendor: facts about addresses, and memory for
// the access checks.
#pragma once

#include "model/DeviceSymbol.h"

#include <optional>
#include <span>

namespace ompxray {

enum class MemoryKind : std::uint8_t { Device, Pinned, Managed };

/// What CUDA, HIP or HSA says about an address.
struct PointerAttributes {
  MemoryKind Kind = MemoryKind::Device;
  AddressRange Range;
  /// Device memory that belongs to another device than the one asked.
  bool Foreign = false;
  /// Tells apart allocations that had the same address at different times.
  std::uint64_t Identity = 0;
};

/// Serves one device. The defaults are those of a vendor that offers nothing.
/// Thread-safe; call it with no lock of ours held but access::CheckerLock.
/// After a kernel's fault, a call does nothing.
class DeviceBackend {
public:
  virtual ~DeviceBackend() = default;

  virtual std::string deviceName() { return "GPU"; }
  /// Whether kernels can use any host address, as with HMM or Grace Hopper.
  virtual bool readsPageableMemory() { return false; }
  /// Empty for ordinary host memory and for addresses that are nothing.
  virtual std::optional<PointerAttributes> query(Address) { return {}; }
  /// Whether query() knows all memory that the vendor's libraries hand out.
  virtual bool knowsAllMemory() { return true; }
  virtual std::optional<DeviceSymbol> symbolAt(Address, SymbolSearch) {
    return {};
  }
  /// Copies device memory to the host without waiting for any kernel.
  virtual bool read(Address, std::span<std::byte>) { return false; }

  /// Whether the calls below work.
  virtual bool canAllocate() { return false; }
  /// 0 if there is no memory.
  virtual Address allocate(std::uint64_t) { return 0; }
  /// Only this call may wait for kernels.
  virtual void release(Address) {}
  /// Zeroed host memory that kernels can write, and that is never freed; or
  /// null.
  virtual void *allocateShared(std::uint64_t) { return nullptr; }
  /// How much the checks may hold that they could do without.
  virtual std::uint64_t spareMemory() { return 0; }
  /// Gives each thread of a kernel this many more bytes of stack.
  virtual void growStacks(std::uint64_t) {}
  /// Writes, copies and fills may only be queued. They and read() take effect
  /// in their order.
  virtual void write(Address, std::span<const std::byte>) {}
  virtual void copy(Address, AddressRange) {}
  virtual void fillBytes(AddressRange, std::uint8_t) {}
  virtual void fillWords(AddressRange, std::uint32_t) {}
  /// Waits until kernels and the runtime would see them.
  virtual void finishWrites() {}
};

} // namespace ompxray
