// Where the states of a section's lines lie in device memory.
#pragma once

#include "checks/access/device/LineStates.h"
#include "model/DeviceBackend.h"

#include <vector>

namespace ompxray::access {

struct DeviceStates {
  DeviceBackend *Backend;
  /// Those of FirstLine.
  Address Begin, FirstLine;
  std::size_t GroupsPerLine;

  /// For the lines around Part.
  AddressRange placeOf(AddressRange Part) const {
    const std::uint64_t PerLine = GroupsPerLine * sizeof(layout::UnitState);
    return {Begin + (lineOf(Part.Begin) - FirstLine) / LineSize * PerLine,
            linesOf(Part).Size / LineSize * PerLine};
  }

  /// Empty if they cannot be read.
  std::vector<std::uint32_t> read(AddressRange Part) const {
    const AddressRange Place = placeOf(Part);
    std::vector<std::uint32_t> Groups(Place.Size / sizeof(layout::UnitState));
    if (!Backend->read(Place.Begin, std::as_writable_bytes(std::span(Groups))))
      Groups.clear();
    return Groups;
  }

  /// Calls Visit(Address Line, ByteMask Bytes, const LineStates &).
  void forEachLine(AddressRange Part, auto Visit) const {
    const std::vector<std::uint32_t> Groups = read(Part);
    ompxray::forEachLine(
        Groups.empty() ? AddressRange{} : Part,
        [&](Address Line, ByteMask Bytes) {
          const std::size_t Index = (Line - lineOf(Part.Begin)) / LineSize;
          Visit(Line, Bytes,
                LineStates({&Groups[Index * GroupsPerLine], GroupsPerLine}));
        });
  }

  bool hasAllWrittenUnitsOf(const DeviceStates &Other,
                            AddressRange Part) const {
    const std::vector<std::uint32_t> Own = read(Part), Its = Other.read(Part);
    if (Own.size() != Its.size())
      return false;
    std::uint32_t Missing = 0;
    for (std::size_t Index = 0; Index < Own.size(); ++Index)
      Missing |= layout::unitsIn(Its[Index], layout::Written) &
                 ~layout::unitsIn(Own[Index], layout::Written);
    return !Missing;
  }
};

} // namespace ompxray::access
