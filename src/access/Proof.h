// Holds what a kernel did against what was suspected before its launch.
#pragma once

#include "access/KernelChannel.h"
#include "checks/Evidence.h"
#include "model/BadAccess.h"
#include "model/Finding.h"
#include "runtime/Activity.h"

namespace ompxray::access {

/// What the kernel must be told: the launch's own base pointers and private
/// copies, and the memory behind its suspects.
LaunchSections sectionsFor(const Activity &Current);

struct Logged {
  layout::Record Entry;
  Staleness Stale;
};

struct Proof {
  /// They refer to Current.Subject.
  std::vector<LazyFinding> Findings;
  /// Those that no finding replaces, with the unused ones excused.
  std::vector<Suspect> Suspects;
};

/// Partial: some accesses went unchecked, or their records were dropped.
enum class Ending : std::uint8_t { Complete, Partial, Crashed };

Proof prove(Evidence &Known, const Activity &Current,
            std::span<const Logged> Records, Ending How);

} // namespace ompxray::access
