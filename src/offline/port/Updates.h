// Chooses where the host's own accesses get their updates.
#pragma once

#include "offline/port/Lifetime.h"

namespace ompxray::port {

/// What the parts of the planner share.
struct Ground {
  /// Whether a directive of that kind may stand there.
  bool admits(Spot Where, Transfer::Kind What) const {
    return Places.openingAt(Where) && !Banned.contains({Where.written(), What});
  }
  /// Whether control enters those points only at the first, and leaves them
  /// only at the last or for the program's end.
  bool isClosed(Point First, Point Last) const;
  /// Whether the program ends after that point.
  bool isFinal(Point At) const { return Final.contains(At); }

  const flow::Flow &Run;
  const Spots Places;
  NameCache Scopes{Run};
  /// Other chains of calls would be wronged by a directive there.
  std::set<std::pair<std::pair<Written, bool>, Transfer::Kind>> Banned;
  std::set<Point> Final;
};

/// Adds a fetch before and a send after each piece of host code that uses Data
/// during the lifetime. Returns null, or a step that can have none.
const Step *addUpdates(Ground &On, const Array &Data, Lifetime &During);

/// One item for the object, or all the pointers that are swapped with it; empty
/// if it has no name. Origin is that of a pointer by which it is used. With
/// MayBeOneOf, that pointer will do alone, wherever it leads.
std::vector<Item> itemsCovering(const Names &Known, const flow::Object &Data,
                                const Value *Origin, bool MayBeOneOf);

} // namespace ompxray::port
