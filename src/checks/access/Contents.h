// The whole lines around a range, read in parts as they are needed.
#pragma once

#include "model/DeviceBackend.h"
#include "model/Lines.h"

#include <memory>

namespace ompxray::access {

class Contents {
public:
  /// Of the host.
  explicit Contents(AddressRange Range) : Range(linesOf(Range)) {}
  /// Of a device, where Range is at Target. The rest of the lines is 0.
  Contents(AddressRange Range, DeviceBackend &Backend, Address Target)
      : Range(Range), Backend(&Backend), Target(Target) {}

  /// For a line; null if the memory is not there. It holds until the next call,
  /// and goes on to endOfPart().
  const std::byte *at(Address Line) {
    if (!Part.contains(Line))
      readFrom(Line);
    return Bytes ? Bytes + (Line - Part.Begin) : nullptr;
  }
  Address endOfPart() const { return Part.end(); }

private:
  void readFrom(Address Line);

  AddressRange Range, Part;
  DeviceBackend *Backend = nullptr;
  Address Target = 0;
  std::unique_ptr<std::byte[]> Buffer;
  std::uint64_t Capacity = 0;
  const std::byte *Bytes = nullptr;
};

/// None if either copy cannot be read.
inline ByteMask differingIn(Address Line, Contents &Host, Contents &Device) {
  return Host.at(Line) && Device.at(Line)
             ? differingBytes(Host.at(Line), Device.at(Line))
             : 0;
}

} // namespace ompxray::access
