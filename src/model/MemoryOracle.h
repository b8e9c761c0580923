// The interface to a vendor's runtime, for memory that OpenMP did not allocate.
#pragma once

#include "model/DeviceSymbol.h"
#include "support/Address.h"

#include <optional>
#include <span>
#include <string>

namespace ompxray {

enum class MemoryKind : std::uint8_t { Device, Pinned, Managed };

/// What CUDA or HIP says about an address.
struct PointerAttributes {
  MemoryKind Kind = MemoryKind::Device;
  AddressRange Range;
  /// Device memory that belongs to another device than the one asked.
  bool Foreign = false;
  /// Tells apart allocations that had the same address at different times.
  std::uint64_t Identity = 0;
};

/// Answers for one device. Thread-safe; call it with no lock of ours held.
class MemoryOracle {
public:
  virtual ~MemoryOracle() = default;

  /// Empty for ordinary host memory and for addresses that are nothing.
  virtual std::optional<PointerAttributes> query(Address Value) const = 0;

  /// Copies device memory to the host without waiting for any kernel.
  virtual bool read(Address Source, std::span<std::byte> Into) const = 0;

  virtual std::optional<DeviceSymbol> symbolAt(Address, SymbolSearch) const {
    return std::nullopt;
  }

  virtual std::string deviceName() const = 0;

  /// Whether kernels can use any host address, as with HMM or Grace Hopper.
  virtual bool readsPageableMemory() const = 0;
};

} // namespace ompxray
