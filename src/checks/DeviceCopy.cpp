#include "checks/DeviceCopy.h"

#include "support/SafeRead.h"

#include <algorithm>
#include <cstring>

namespace ompxray {

bool isTouchedBy(const Launch &L, AddressRange Range) {
  const auto Overlaps = [Range](AddressRange Other) {
    return Range.overlaps(Other);
  };
  return std::ranges::any_of(L.Allocated, Overlaps) ||
         std::ranges::any_of(L.Transfers, Overlaps, &Transfer::Target);
}

bool readFromDevice(const Device &On, Address Begin,
                    std::span<std::byte> Into) {
  return On.IsCpu ? safeRead(Begin, Into)
                  : On.Backend && On.Backend->read(Begin, Into);
}

bool readDeviceCopy(const Launch &L, const Allocation &Holder, Address Begin,
                    std::span<std::byte> Into) {
  const AddressRange Range{Begin, Into.size()};
  const auto Covers = [Range](AddressRange Other) {
    return Other.contains(Range);
  };
  const auto PartFor = [&](AddressRange Part) {
    return Into.subspan(Part.Begin - Begin, Part.Size);
  };
  std::ranges::fill(Into, std::byte{});
  const AddressRange Earlier = Range.intersection(Holder.Received);
  if (Earlier.Size && std::ranges::none_of(L.Allocated, Covers) &&
      std::ranges::none_of(L.Transfers, Covers, &Transfer::Target)) {
    if (!readFromDevice(L.On, Earlier.Begin, PartFor(Earlier)))
      return false;
  }
  for (const auto &[Target, Source] : L.Transfers)
    if (const AddressRange Part = Range.intersection(Target); Part.Size)
      std::memcpy(PartFor(Part).data(),
                  pointerTo(Source + (Part.Begin - Target.Begin)), Part.Size);
  return true;
}

} // namespace ompxray
