// Replays libomptarget's rules for reference counts, which no event reports.
// Events alone decide which mappings exist.
#pragma once

#include "model/Memory.h"
#include "omp/ItemWalk.h"

namespace ompxray {

/// Counts rise after the runtime's and fall before them, so a mapping that we
/// touch is one that the construct keeps alive, whatever other threads do.
class CountReplay {
public:
  void startEntering(std::span<const MapItem> Items, const Site &Where,
                     int DeviceNumber);
  void startExiting(Memory &Tables, std::span<const MapItem> Items,
                    const Site &Where, int DeviceNumber);

  /// The runtime runs a mapper that pushes First. Returns the item it is for.
  const MapItem *beginMapper(Memory &Tables, const MapItem &First);
  void addComponent(const MapItem &Component) { Walk.addComponent(Component); }

  /// The runtime allocated Memory for the host data at Source: either a new
  /// mapping, or a private copy.
  void allocated(Memory &Tables, Address Source, AddressRange Allocated);

  /// The runtime is past all the items.
  void finish(Memory &Tables);
  bool isFinished() const { return Finished; }

private:
  /// One search of the table when entering.
  struct Lookup {
    MapItem Item;
    Origin From;
    bool Counts;
    bool IsPointerOfObject = false;
  };

  std::optional<Lookup> nextLookup();
  bool isAllocationFor(Memory &Tables, const Lookup &Step, Address Source,
                       std::uint64_t Size) const;
  void enter(Memory &Tables, const Lookup &Step) const;
  void exit(Memory &Tables, const ItemWalk::Step &Step) const;
  void noteCount(Allocation &Entry, Happening What) const;
  /// Replays up to the next item that has a mapper.
  void advance(Memory &Tables);

  ItemWalk Walk;
  std::span<const MapItem> Items;
  /// The pointee of a pointer-and-object item, whose pointer came first.
  std::optional<Lookup> Pointee;
  const Site *Where = nullptr;
  int DeviceNumber = 0;
  bool Entering = true;
  bool Finished = true;
};

} // namespace ompxray
