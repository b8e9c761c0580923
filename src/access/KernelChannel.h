// The memory through which the host and one device's kernels talk.
#pragma once

#include "Layout.h"
#include "access/Pool.h"

#include <functional>
#include <set>

namespace ompxray::access {

/// What a launch adds to the table.
struct LaunchSections {
  std::vector<layout::Section> Shifted, Special, Ignored;
  /// Those that it passes, one of which may equal a shifted base by chance.
  std::vector<Address> Pointers;
  /// For layout::Table::Traced.
  Address Trace = 0;
};

/// Not synchronized.
class KernelChannel {
public:
  KernelChannel(DeviceBackend &Backend, Pool &Blocks, bool IsCpu);

  /// False if the device had no memory for it; nothing else may then be called.
  bool isOpen() const { return Shared.Begin && Out; }
  const layout::Log &log() const { return *Out; }

  /// Variable is the device address of an image's table pointer.
  void addImage(Address Variable);

  /// For kernels that start after the next publish(). False, with the checks
  /// off for those, if there is no memory.
  bool setSections(std::span<const layout::Section> ByBegin);
  bool isShiftedBase(Address Value) const;
  bool publish(LaunchSections Extra);
  /// Kernels see no table until the next publish().
  void withdraw() { setTable({}); }

  struct Messages {
    std::vector<layout::Record> Records;
    bool HasDropped = false;
  };
  /// Leaves the records that Wanted refuses.
  Messages
  takeRecords(const std::function<bool(const layout::Record &)> &Wanted);
  /// Where the chunks begin that kernels have written.
  std::vector<Address> takeTouched();

private:
  void setTable(AddressRange New);
  bool replace(AddressRange &Block, std::span<const std::byte> Contents);

  DeviceBackend &Backend;
  Pool &Blocks;
  bool IsCpu;
  AddressRange Shared;
  layout::Log *Out;

  std::set<Address> Images;
  AddressRange SectionBlock, TableBlock;
  std::uint64_t SectionCount = 0;
  std::vector<layout::Section> OwnShifted;
  /// What kernels see, unless IsOutdated.
  LaunchSections Published;
  bool IsOutdated = true;
};

} // namespace ompxray::access
