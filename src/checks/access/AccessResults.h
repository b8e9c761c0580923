// Matches what a kernel did to the bad pointers that were found before its
// launch.
#pragma once

#include "checks/access/device/KernelChannel.h"
#include "findings/CheckContext.h"

namespace ompxray::access {

/// What the kernel must be told: the launch's own base pointers and private
/// copies, and the memory behind its bad pointers.
LaunchSections sectionsFor(CheckContext &Ctx, const Launch &L,
                           std::span<const BadPointer> BadPointers,
                           Address Trace);

struct LoggedAccess {
  layout::LogEntry Entry;
  /// Of the section, for a stale or uninitialized read.
  CopyState State;
  bool HasEscaped = false;
  std::shared_ptr<const HostRead> LostEarlier;
  /// For an uninitialized read.
  std::shared_ptr<const UnsetOrigin> Origin;
  /// Set if what was read is the original of a private copy with a result.
  std::shared_ptr<const LostPrivateWrite> Private;
};

/// As KernelAccess::Where.
std::vector<Place> placesOf(const layout::LogEntry &Entry);

std::string variableIn(const layout::LogEntry &Entry);

struct AccessResults {
  std::vector<Finding> Findings;
  /// The bad pointers that no finding replaces, each with what the kernel did
  /// with it.
  std::vector<BadPointer> BadPointers;
};

/// Partial: some accesses went unchecked, or their records were dropped.
enum class Ending : std::uint8_t { Complete, Partial, Crashed };

AccessResults matchLogToPointers(CheckContext &Ctx, const Launch &L,
                                 std::span<const BadPointer> BadPointers,
                                 std::span<const LoggedAccess> Records,
                                 Ending Ended);

} // namespace ompxray::access
