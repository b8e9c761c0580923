// The marks by which kernels show the waste check what they read and write.
#pragma once

#include "findings/WasteFacts.h"
#include "model/DeviceBackend.h"
#include "model/Lines.h"

namespace ompxray::access {

/// Not synchronized.
class SectionUses {
public:
  /// The bytes that the marks take in front of so many bytes of states.
  static std::uint64_t sizeFor(std::uint64_t ShadowSize) {
    constexpr std::uint64_t Alignment = 16;
    const std::uint64_t Size =
        ShadowSize / sizeof(layout::UnitState) * sizeof(layout::GroupUse);
    return (Size + Alignment - 1) / Alignment * Alignment;
  }

  SectionUses(DeviceBackend &Backend, AddressRange Marks, AddressRange Target,
              layout::Shadow States);

  /// A copy back has taken along bytes of Part that no kernel had written.
  void returned(AddressRange Part);
  /// Clears the marks that belong to Part alone.
  DeviceUse take(AddressRange Part);

private:
  DeviceBackend &Backend;
  AddressRange Target;
  layout::Shadow States;
  AddressRange Returned;
};

} // namespace ompxray::access
