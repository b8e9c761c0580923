// The memory of LLVM's CPU device, which is the host's own.
#pragma once

#include "model/DeviceBackend.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace ompxray::access {

class CpuBackend final : public DeviceBackend {
public:
  bool canAllocate() override { return true; }
  Address allocate(std::uint64_t Size) override {
    return addressOf(std::malloc(Size));
  }
  void release(Address Begin) override { std::free(pointerTo(Begin)); }
  void *allocateShared(std::uint64_t Size) override {
    return std::calloc(1, Size);
  }
  void write(Address Into, std::span<const std::byte> From) override {
    std::ranges::copy(From, pointerTo<std::byte>(Into));
  }
  bool read(Address From, std::span<std::byte> Into) override {
    std::memcpy(Into.data(), pointerTo(From), Into.size());
    return true;
  }
  std::uint64_t spareMemory() override { return 128 << 20; }
  void copy(Address Into, AddressRange From) override {
    std::memcpy(pointerTo(Into), pointerTo(From.Begin), From.Size);
  }
  void fillBytes(AddressRange Range, std::uint8_t Value) override;
  void fillWords(AddressRange Range, std::uint32_t Value) override {
    std::fill_n(pointerTo<std::uint32_t>(Range.Begin),
                Range.Size / sizeof Value, Value);
  }
};

} // namespace ompxray::access
