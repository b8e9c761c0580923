// Memory on a device for ompxray's own use.
#pragma once

#include "support/Address.h"

#include <span>

namespace ompxray {

/// Each call is complete when it returns, and waits for no kernel. After a
/// kernel's fault they do nothing. Not synchronized.
class DeviceMemory {
public:
  virtual ~DeviceMemory() = default;

  /// 0 if there is none to be had.
  virtual Address allocate(std::uint64_t Size) = 0;
  /// This one may wait for kernels.
  virtual void release(Address Begin) = 0;
  /// Zeroed host memory that kernels can write, for good; or null.
  virtual void *allocateShared(std::uint64_t Size) = 0;

  virtual void write(Address Into, std::span<const std::byte> From) = 0;
  virtual bool read(Address From, std::span<std::byte> Into) = 0;
  virtual void fillBytes(AddressRange Range, std::uint8_t Value) = 0;
  virtual void fillWords(AddressRange Range, std::uint32_t Value) = 0;
};

} // namespace ompxray
