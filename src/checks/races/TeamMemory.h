// The memory that only one team has: its initial thread's frames, and blocks.
#pragma once

#include "checks/races/KernelRun.h"

namespace ompxray::races {

/// Objects are used again for later teams, and keep their shadows.
class TeamMemory {
public:
  /// For a new team. Generation is that of Memory.
  void restart(unsigned Generation);

  /// The frames that a parallel region is about to share.
  const Window &shareStack(AddressRange Frames);
  /// An empty range ends the block that begins there.
  void setBlock(AddressRange Range);
  bool hasBlocks() const { return !Blocks.empty(); }
  /// Each makes all of the team's accesses slower.
  bool hasManyBlocks() const { return Blocks.size() >= 16; }
  /// Null if it lies in none.
  const Window *blockAt(Address Inside) const {
    for (const Block &Each : Blocks)
      if (Each.Seen.Range.contains(Inside))
        return &Each.Seen;
    return nullptr;
  }

  void name(Address Begin, const layout::RaceLocal &Local);
  std::optional<SharedLocal> localAt(Address Inside) const;

private:
  struct Block {
    Window Seen;
    std::unique_ptr<Shadow> State;
  };

  static Window windowOf(AddressRange Range, std::unique_ptr<Shadow> &State);

  Block Stack;
  std::vector<Block> Blocks;
  std::vector<std::unique_ptr<Shadow>> Spare;
  std::vector<std::pair<Address, const layout::RaceLocal *>> Locals;
  unsigned KnownGeneration = 0;
};

} // namespace ompxray::races
