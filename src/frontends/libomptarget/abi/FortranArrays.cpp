#include "frontends/libomptarget/abi/FortranArrays.h"

#include "support/ThreadLocal.h"

namespace ompxray {
namespace {

struct AnnouncedArrays {
  struct Entry {
    Address Data;
    std::size_t First, Rank;
  };
  std::vector<Entry> Arrays;
  ArrayBounds Dimensions;
};

} // namespace

std::uint64_t sizeOfDescriptorAt(Address Begin) {
  // After the dimensions come the type and length parameters of a derived type.
  constexpr std::uint64_t Addendum = 16;
  const auto Array = descriptorAt(Begin);
  return Array ? offsetof(fortran::Descriptor, Dimensions) +
                     Array->Rank * sizeof(fortran::Dimension) + Addendum
               : 0;
}

// Up to flang 22 the data's own item attaches it, and then an item of its own.
Address findDescriptor(std::span<const RawMapItem> Items, Address Begin) {
  for (const RawMapItem &Item : Items)
    if (Item.hasAny(abi::PointerAndObject | abi::Attach) &&
        Item.Section.Begin == Begin)
      return Item.Base;
  return 0;
}

void announceBounds(Address Data, std::span<const fortran::Dimension> Bounds) {
  auto &[Arrays, Dimensions] = ThreadLocal<AnnouncedArrays>::get();
  Arrays.push_back({Data, Dimensions.size(), Bounds.size()});
  Dimensions.insert(Dimensions.end(), Bounds.begin(), Bounds.end());
}

void forgetAnnouncedBounds() {
  if (auto *Announced = ThreadLocal<AnnouncedArrays>::peek()) {
    Announced->Arrays.clear();
    Announced->Dimensions.clear();
  }
}

void addBounds(Allocation &Mapping, Address Descriptor) {
  if (const auto Array = Descriptor ? descriptorAt(Descriptor) : std::nullopt) {
    Mapping.HostBase = Array->Data;
    Mapping.Bounds = intern({Array->Dimensions, Array->Rank});
  } else if (const auto *Announced = ThreadLocal<AnnouncedArrays>::peek()) {
    for (const auto &[Data, First, Rank] : Announced->Arrays)
      if (Data == Mapping.HostBase)
        Mapping.Bounds =
            intern(std::span(Announced->Dimensions).subspan(First, Rank));
  }
}

} // namespace ompxray
