// Where in a section unset values have been stored, and where they came from.
// Its other uninitialized bytes are blank, and must hold the poison.
#pragma once

#include "findings/AccessFacts.h"
#include "model/DeviceBackend.h"
#include "model/Lines.h"

#include <map>

namespace ompxray::access {

/// Addresses are as for TrackedSection. Not synchronized.
class StoredUnsetValues {
public:
  /// Bits is the device memory that layout::blankBitsSizeOf describes.
  StoredUnsetValues(DeviceBackend &Backend, AddressRange Bits,
                    AddressRange Range, Address Target, bool HasByteUnits)
      : Backend(Backend), Bits(Bits), Range(Range), Target(Target),
        GroupsPerLine(HasByteUnits ? WordSize : 1) {}

  /// A copy of the bits of some lines.
  class Window {
  public:
    /// Means something only for uninitialized bytes.
    ByteMask storedIn(Address Line) const;
    void set(Address Line, ByteMask Bytes, bool AreStored);

  private:
    friend StoredUnsetValues;
    Address First = 0;
    std::size_t GroupsPerLine = 1;
    std::vector<std::uint16_t> Groups;
  };
  /// All is blank unless mayExist().
  Window read(AddressRange Part);
  void write(const Window &Changed);

  bool mayExist() const { return MayExist; }
  /// Origin is null if the kernel's record of it was lost.
  void add(Address Stored, std::shared_ptr<const UnsetOrigin> Origin);
  /// Null if none is known.
  std::shared_ptr<const UnsetOrigin> originOf(Address Stored) const;
  /// None is left, or the caller has reset the bits.
  void clear();
  /// Makes all bytes blank, so that only poison still counts as unset.
  void forget();

  /// Code that we cannot see may write the section. So the lines with stored
  /// values are kept, and confirm() forgets those in which Bytes have changed.
  void keepLine(Address Line, const std::byte *Contents, ByteMask Bytes);
  void dropBytes(AddressRange Part);
  bool keepsLines() const { return !Lines.empty(); }
  void confirm();

private:
  Address bitsOf(Address Line) const {
    return Bits.Begin + (Line - lineOf(Range.Begin)) / LineSize *
                            GroupsPerLine * sizeof(std::uint16_t);
  }

  DeviceBackend &Backend;
  AddressRange Bits, Range;
  Address Target;
  std::size_t GroupsPerLine;
  bool MayExist = false;
  /// Each with the first address that it was stored at, and in that order.
  std::vector<std::pair<Address, std::shared_ptr<const UnsetOrigin>>> Origins;
  struct KeptLine {
    std::array<std::byte, LineSize> Contents;
    ByteMask Bytes;
  };
  std::map<Address, KeptLine> Lines;
};

} // namespace ompxray::access
