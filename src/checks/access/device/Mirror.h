// Keeps copies of a little device memory. A read from a GPU takes as long as a
// launch, and a solver's host code may write mapped data before each.
#pragma once

#include "model/DeviceBackend.h"

#include <algorithm>
#include <vector>

namespace ompxray::access {

/// Stands in for the device in reads, writes and fills. Its owner calls
/// forget() when anything else may have changed the memory. Not synchronized.
class Mirror final : public DeviceBackend {
public:
  explicit Mirror(DeviceBackend &Device) : Device(Device) {}

  /// Empty if it cannot be read.
  std::span<const std::byte> keep(AddressRange Range) {
    Copy &New =
        Copies.emplace_back(Copy{Range, std::vector<std::byte>(Range.Size)});
    if (Device.read(Range.Begin, New.Bytes))
      return New.Bytes;
    forget();
    return {};
  }
  bool has(AddressRange Range) { return copyOf(Range); }
  void forget() { Copies.clear(); }

  /// Reads are answered from the copies only while this is set.
  bool IsCurrent = false;

  bool read(Address From, std::span<std::byte> Into) override {
    const std::byte *Own = IsCurrent ? copyOf({From, Into.size()}) : nullptr;
    if (Own)
      std::copy_n(Own, Into.size(), Into.begin());
    return Own || Device.read(From, Into);
  }
  void write(Address Into, std::span<const std::byte> From) override {
    if (std::byte *Own = copyOf({Into, From.size()}))
      std::ranges::copy(From, Own);
    else
      forget();
    Device.write(Into, From);
  }
  void fillBytes(AddressRange Range, std::uint8_t Value) override {
    forget();
    Device.fillBytes(Range, Value);
  }
  void fillWords(AddressRange Range, std::uint32_t Value) override {
    forget();
    Device.fillWords(Range, Value);
  }
  void finishWrites() override { Device.finishWrites(); }

private:
  struct Copy {
    AddressRange Of;
    std::vector<std::byte> Bytes;
  };

  std::byte *copyOf(AddressRange Range) {
    for (Copy &Next : Copies)
      if (Next.Of.contains(Range))
        return Next.Bytes.data() + (Range.Begin - Next.Of.Begin);
    return nullptr;
  }

  DeviceBackend &Device;
  std::vector<Copy> Copies;
};

} // namespace ompxray::access
