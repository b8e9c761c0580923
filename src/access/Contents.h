// A copy of the whole lines around a range, made in parts as they are needed.
#pragma once

#include "model/DeviceBackend.h"
#include "model/Lines.h"
#include "support/SafeRead.h"

#include <memory>

namespace ompxray::access {

class Contents {
public:
  /// Of the host.
  explicit Contents(AddressRange Range) : Range(linesOf(Range)) {}
  /// Of a device, where Range is at Target. The rest of the lines is 0.
  Contents(AddressRange Range, DeviceBackend &Backend, Address Target)
      : Range(Range), Backend(&Backend), Target(Target) {}

  /// For a line; null if the memory is not there. It holds until the next call.
  const std::byte *at(Address Line) {
    if (!Part.contains(Line))
      readFrom(Line);
    return IsValid ? &Bytes[Line - Part.Begin] : nullptr;
  }

private:
  /// A call of a driver costs too much to make several.
  void readFrom(Address Line) {
    constexpr std::uint64_t Smallest = 4 << 10, LargestOfHost = 256 << 10;
    const std::uint64_t Size =
        Backend ? linesOf(Range).Size
                : std::clamp(Part.Size * 4, Smallest, LargestOfHost);
    const std::uint64_t Capacity = Part.Size;
    Part = linesOf(Range).intersection({Line, Size});
    if (Part.Size > Capacity)
      Bytes = std::make_unique_for_overwrite<std::byte[]>(Part.Size);
    const std::span Into(Bytes.get(), Part.Size);
    const AddressRange Own = Range.intersection(Part);
    if (Own != Part)
      std::ranges::fill(Into, std::byte{});
    IsValid = Part.Size &&
              (Backend ? Backend->read(Target + (Own.Begin - Range.Begin),
                                       Into.subspan(Own.Begin - Line, Own.Size))
                       : safeRead(Line, Into));
  }

  AddressRange Range, Part;
  DeviceBackend *Backend = nullptr;
  Address Target = 0;
  std::unique_ptr<std::byte[]> Bytes;
  bool IsValid = false;
};

} // namespace ompxray::access
