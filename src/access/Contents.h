// A copy of the whole lines around a range, made when it is first needed.
#pragma once

#include "model/DeviceBackend.h"
#include "model/Lines.h"
#include "support/SafeRead.h"

#include <functional>

namespace ompxray::access {

class Contents {
public:
  /// Of the host.
  explicit Contents(AddressRange Range)
      : Lines(linesOf(Range)),
        Read([this] { return safeRead(Lines.Begin, Bytes); }) {}
  /// Of a device, where Range is at Target. The rest of the lines is 0.
  Contents(AddressRange Range, DeviceBackend &Backend, Address Target)
      : Lines(linesOf(Range)), Read([=, this, &Backend] {
          return Backend.read(
              Target,
              std::span(Bytes).subspan(Range.Begin - Lines.Begin, Range.Size));
        }) {}
  Contents(const Contents &) = delete;

  /// Null if the memory is not there.
  const std::byte *at(Address Inside) {
    if (Bytes.empty()) {
      Bytes.resize(Lines.Size);
      IsValid = Read();
    }
    return IsValid ? &Bytes[Inside - Lines.Begin] : nullptr;
  }

private:
  AddressRange Lines;
  std::function<bool()> Read;
  std::vector<std::byte> Bytes;
  bool IsValid = false;
};

} // namespace ompxray::access
