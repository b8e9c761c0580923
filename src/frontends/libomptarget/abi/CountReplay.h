// Replays libomptarget's rules for reference counts, which no event reports.
// Events alone decide which mappings exist.
#pragma once

#include "frontends/libomptarget/abi/ItemWalk.h"
#include "model/DeviceTables.h"

namespace ompxray {

/// Counts rise after the runtime's and fall before them, so a mapping that we
/// touch is one that the construct keeps alive, whatever other threads do.
class CountReplay {
public:
  void startEntering(std::span<const RawMapItem> Items, const Site &Where,
                     int DeviceNumber);
  void startExiting(DeviceTables &Tables, std::span<const RawMapItem> Items,
                    const Site &Where, int DeviceNumber);

  /// The runtime runs a mapper that pushes First. Returns the item it is for.
  const RawMapItem *beginMapper(DeviceTables &Tables, const RawMapItem &First);
  void addComponent(const RawMapItem &Component) {
    Walk.addComponent(Component);
  }

  /// The runtime has allocated device memory for the host data at Source.
  /// Returns the new mapping, which the caller adds to Tables; or nothing, for
  /// a private copy.
  std::optional<Allocation> allocated(DeviceTables &Tables, Address Source,
                                      AddressRange Allocated);

  /// The runtime is past all the items.
  void finish(DeviceTables &Tables);
  bool isFinished() const { return Finished; }

private:
  /// One search of the table when entering.
  struct Lookup {
    RawMapItem Item;
    Origin From;
    bool Counts;
    bool IsPointerOfObject = false;
  };

  std::optional<Lookup> nextLookup();
  bool isAllocationFor(DeviceTables &Tables, const Lookup &Step, Address Source,
                       std::uint64_t Size) const;
  void enter(DeviceTables &Tables, const Lookup &Step) const;
  void exit(DeviceTables &Tables, const ItemWalk::Step &Step) const;
  void noteCount(Allocation &Entry, MappingEventKind What) const;
  /// Replays up to the next item that has a mapper.
  void advance(DeviceTables &Tables);

  ItemWalk Walk;
  std::span<const RawMapItem> Items;
  /// The pointee of a pointer-and-object item, whose pointer came first.
  std::optional<Lookup> Pointee;
  const Site *Where = nullptr;
  int DeviceNumber = 0;
  bool Entering = true;
  bool Finished = true;
};

} // namespace ompxray
