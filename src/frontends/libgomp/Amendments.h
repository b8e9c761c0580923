// Where GCC departs from the specifications, and from the compilers that
// programs are written for, libgomp is given other items than GCC has made.
#pragma once

#include "frontends/libgomp/Items.h"

#include <deque>

namespace ompxray::gomp {

class AmendedItems {
public:
  /// Decoded is brought into line with what libgomp will do.
  AmendedItems(const MapArrays &Given, const Directive &Source,
               DecodedItems &Decoded, int DeviceNumber)
      : Given(Given), Source(Source), Decoded(Decoded),
        DeviceNumber(DeviceNumber) {}

  // Each result lasts as long as this object.

  /// The items keep their places.
  MapArrays forLaunch();
  MapArrays forDataRegion();
  /// For enter data and exit data.
  MapArrays forDynamicData(Model Of);

  /// The parts of descriptors that libgomp must send before it attaches them.
  std::vector<AddressRange> BoundsToSend;

private:
  unsigned kindAt(std::size_t Index) const {
    return Index < Given.Count ? Given.Kinds[Index] & 0xffU
                               : unsigned{FirstprivateWord};
  }
  Address beginAt(std::size_t Index) const {
    return addressOf(Given.Begins[Index]);
  }
  std::optional<Allocation> entryAt(AddressRange Host) const;
  bool attachesNull(std::size_t Index) const;
  bool isAttached(Address Slot) const;
  bool holdsOnlyPointer(std::size_t Index) const;
  void *privateCopyOf(std::size_t Index);
  void amendForOpenAcc(std::size_t Index);
  void add(void *Begin, std::size_t Size, unsigned short Kind);
  void keep(std::size_t Index) {
    add(Given.Begins[Index], Given.Sizes[Index], Given.Kinds[Index]);
  }
  MapArrays result() {
    return {Begins.size(), Begins.data(), Sizes.data(), Kinds.data()};
  }

  const MapArrays Given;
  const Directive &Source;
  DecodedItems &Decoded;
  const int DeviceNumber;
  std::vector<void *> Begins;
  std::vector<std::size_t> Sizes;
  std::vector<unsigned short> Kinds;
  std::deque<std::array<std::max_align_t, 2>> Values;
};

} // namespace ompxray::gomp
