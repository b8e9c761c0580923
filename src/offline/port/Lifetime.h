// One stay of some arrays on the device, with every copy that it may need.
#pragma once

#include "offline/port/Arrays.h"
#include "offline/port/Names.h"

namespace ompxray::port {

/// A list item of a directive. An update that is not needed is left out; an
/// entry or an exit then moves no data.
struct Transfer {
  enum class Kind : std::uint8_t { Enter, Send, Fetch, Exit };

  /// Its order among those at one point.
  int rank() const {
    return What == Kind::Enter  ? (Where.IsAfter ? 4 : 1)
           : What == Kind::Exit ? (Where.IsAfter ? 3 : 0)
                                : static_cast<int>(What);
  }
  /// Equal for the same item of the same directive in the source.
  auto written() const { return std::tuple(Where.written(), What, Named.Text); }
  bool isUpdate() const { return What == Kind::Send || What == Kind::Fetch; }

  Kind What;
  Spot Where;
  Item Named;
  /// Of an update: the host's code that it is for.
  const Step *Serves = nullptr;
  /// Of a fetch: that code reads.
  bool IsRead = false;
  /// Of a send: that code has given all of the item its values.
  bool IsFilled = false;
  bool IsNeeded = false;
};

struct Lifetime {
  bool holds(Point At) const { return Region[At]; }
  /// It has clauses on one kernel, and no directives.
  bool isClause() const { return First && First == Last && First->Kernel; }

  Arrays Own;
  /// Another lifetime has them on the device, and this one only attaches them.
  Arrays Borrowed;
  /// Null for what is always on the device.
  const Step *First = nullptr;
  /// It is around the steps from First to this one, in their block. Null if it
  /// lasts from after First until its arrays are freed.
  const Step *Last = nullptr;
  /// The points at which it may be in effect.
  std::vector<bool> Region;
  std::vector<Transfer> Transfers;
};

} // namespace ompxray::port
