// Finds values for the start of a loop's body that hold in every round.
#pragma once

#include "offline/flow/Memory.h"

namespace ompxray::flow {

/// What earlier abstract runs of one loop have shown to change.
class Widening {
public:
  /// Call it on entering the loop.
  void apply(Values &Pool, Memory &Store) const;
  /// Takes in the present, at the end of a round that began at Head. Returns
  /// whether apply() has to be more general.
  bool learn(Values &Pool, const Memory &Store, Time Head);

private:
  struct Change {
    Cell *Of;
    std::vector<Cell *> Targets;
    bool Moves = false, Resizes = false, MayBeNull = false, IsOld = false;

    bool operator==(const Change &) const = default;
  };

  std::vector<Change> Changes;
  std::map<const Cell *, std::size_t> Indices;
};

} // namespace ompxray::flow
