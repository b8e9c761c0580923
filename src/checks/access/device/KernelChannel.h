// The memory through which the host and one device's kernels talk.
#pragma once

#include "checks/access/device/SectionTable.h"

#include <functional>
#include <set>

namespace ompxray::access {

/// What a launch adds to the table.
struct LaunchSections {
  std::vector<layout::Section> Shifted, Special, Ignored;
  /// The pointers that the launch passes, one of which may equal a shifted base
  /// by chance.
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

  /// As in layout::Table. Set it before the first publish().
  bool SharesHostMemory = false;

  /// Kernels see its changes after the next publish().
  SectionTable Sections;
  /// False, with the checks off for kernels that start, if there is no memory.
  bool publish(LaunchSections Extra);
  /// Kernels see no table until the next publish().
  void withdraw();

  struct Messages {
    std::vector<layout::LogEntry> Records;
    bool HasDropped = false, HasLostUnset = false;
  };
  /// Leaves the records that Wanted refuses.
  Messages
  takeRecords(const std::function<bool(const layout::LogEntry &)> &Wanted);
  /// Only while no kernel runs.
  void forgetUnsetNotes();
  /// Where the chunks begin that kernels have written.
  std::vector<Address> takeTouched();

private:
  /// A table that has been sent, as its bytes would be at address 0.
  struct SentTable {
    std::vector<char> Bytes;
    AddressRange Block;
  };

  std::vector<char> tableAt(Address Begin) const;
  void setTable(Address New);
  void resetUnmapped();

  DeviceBackend &Backend;
  Pool &Blocks;
  bool IsCpu;
  AddressRange Shared;
  layout::Log *Out;

  std::set<Address> Images;
  /// The latest last. A loop's launches soon need no new one.
  std::vector<SentTable> Tables;
  /// What the images point to, and what that was made from.
  Address Current = 0;
  LaunchSections Published;
  std::uint64_t PublishedVersion = 0;
};

} // namespace ompxray::access
