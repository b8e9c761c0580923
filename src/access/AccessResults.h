// Holds what a kernel did against what was suspected before its launch.
#pragma once

#include "access/KernelChannel.h"
#include "checks/CheckContext.h"
#include "model/BadAccess.h"
#include "model/Diagnostic.h"
#include "runtime/Activity.h"

namespace ompxray::access {

/// What the kernel must be told: the launch's own base pointers and private
/// copies, and the memory behind its suspects.
LaunchSections sectionsFor(const Activity &Current);

struct Logged {
  layout::Record Entry;
  Staleness Stale;
};

struct AccessResults {
  /// They refer to Current.L.
  std::vector<LazyFinding> Findings;
  /// Those that no finding replaces, with the unused ones excused.
  std::vector<BadPointer> BadPointers;
};

/// Partial: some accesses went unchecked, or their records were dropped.
enum class Ending : std::uint8_t { Complete, Partial, Crashed };

AccessResults matchLogToPointers(CheckContext &Ctx, const Activity &Current,
                                 std::span<const Logged> Records, Ending Ended);

} // namespace ompxray::access
