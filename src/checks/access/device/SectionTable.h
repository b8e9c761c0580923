// A device's sections as its kernels look them up. Most lie in a block that is
// sent seldom and patched in place; the newest go with each layout::Table.
#pragma once

#include "Layout.h"
#include "checks/access/device/Pool.h"

#include <map>
#include <set>

namespace ompxray::access {

/// Not synchronized.
class SectionTable {
public:
  SectionTable(DeviceBackend &Backend, Pool &Blocks)
      : Backend(Backend), Blocks(Blocks) {}

  /// Adds it, or changes the one with its Begin.
  void set(const layout::Section &New);
  void erase(Address Begin);
  bool isShiftedBase(Address Value) const {
    return ShiftedBases.contains(Value);
  }

  /// Brings the device's block up to date. False if there is no memory.
  bool send();
  /// Counts the changes to the two below.
  std::uint64_t version() const { return Version; }
  /// Counts the times that the block was made anew.
  std::uint64_t generation() const { return Generation; }
  /// In device memory.
  const layout::Sections &settled() const { return OnDevice; }
  /// By Begin.
  const std::map<Address, layout::Section> &recent() const { return Recent; }

private:
  /// Null if it has none, or has erased it.
  layout::Section *findSettled(Address Begin);
  void noteChange(const layout::Section &Changed);
  bool settleAll();

  DeviceBackend &Backend;
  Pool &Blocks;
  std::map<Address, layout::Section> Recent;
  /// An erased one stays, with no bytes.
  std::vector<layout::Section> Settled;
  std::set<std::size_t> Unsent;
  bool MustSettle = false;
  std::multiset<Address> ShiftedBases;
  AddressRange Block;
  layout::Sections OnDevice{};
  std::uint64_t Version = 1, Generation = 0;
};

inline bool isShifted(const layout::Section &Listed) {
  return Listed.Base < Listed.Begin || Listed.Base >= Listed.End;
}

} // namespace ompxray::access
