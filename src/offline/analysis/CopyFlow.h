// Follows one mapping along every path through a function and its callees, to
// see where one side reads what only the other has, and whether new copies
// could replace newer values.
#pragma once

#include "offline/analysis/Effects.h"

namespace ompxray {

/// A copy that an edit would add or change.
struct PlannedCopy {
  enum class When : std::uint8_t { Before, After, Within };

  const Statement *At;
  When Time;
  /// "to" or "from" beside a statement. Within a directive, the data's new map
  /// type or direction there.
  std::string Type;
  /// Of its list item, in the names of its function.
  std::string Storage;

  bool operator==(const PlannedCopy &) const = default;
};

struct FlowQuestion {
  const OutlinedUnit &Unit;
  /// The mapping's whole life must lie in a call of this function.
  const FunctionOutline &Root;
  /// The directive that makes the mapping; null for `declare target`.
  const Statement *Maps;
  /// In the names of that directive's function.
  WrittenItem Data;
  std::vector<PlannedCopy> Copies;
  /// Statements in which a run has seen the host read the data.
  std::set<const Statement *> SeenReads;
  bool ConcurrentLoopsAreKernels = false;
};

/// On some path, a value does not get to the side that needs it.
struct MissedCopy {
  bool IsToHost;
  /// Either can be empty.
  Trail Write, Read;
  /// The directive that has dropped the device's copy; empty while it lasts.
  Trail Release;
};

/// Why the answer may not hold for all inputs, callers and configurations.
enum class FlowDoubt : std::uint8_t {
  None,
  OutlivesRoot,
  NotFollowed,
  ConditionalCode,
  DeferredWork,
  PointerChanges,
  OtherCallers,
  MayReplaceValues,
};

struct FlowAnswer {
  std::vector<MissedCopy> Missed;
  /// The first that came up.
  FlowDoubt Doubt = FlowDoubt::None;
  /// The kernels that name the data while it is mapped.
  std::set<const Statement *> Kernels;
  bool DeviceMayWrite = false;
  /// A planned copy back could bring what no copy to the device has set.
  bool MayFetchUnset = false;

  // Signs that an old value can be the one that is meant.

  /// A kernel computes other results from the data.
  bool FeedsOtherResults = false;
  /// The host reads its first values, or updates them in place, while the
  /// device has others.
  bool ReadsFirstValues = false, UpdatesFirstValues = false;
  /// The host's old values came by a copy back, and have had no use yet.
  bool ReadsUnusedSnapshot = false;
  /// The host itself uses what it has written and not sent.
  bool UsesUnsentValues = false;
};

FlowAnswer followCopies(const FlowQuestion &Asked);

} // namespace ompxray
