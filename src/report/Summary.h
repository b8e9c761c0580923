// What one process found, and what it could not check.
#pragma once

#include "explain/Diagnostic.h"
#include "explain/Notices.h"
#include "report/TargetRegions.h"

#include <array>

namespace ompxray {

/// A finding that was reported, and how often it has happened since.
struct Occurrences {
  /// From 1, in order of appearance.
  std::size_t Id = 0;
  Diagnostic First;
  std::uint64_t Count = 1;
  bool Suppressed = false;
  bool Shown = false;
  /// The earlier finding that has the same cause, and stands for this one; or
  /// 0.
  std::size_t LeaderId = 0;
  /// The findings that this one stands for.
  std::vector<Diagnostic> Followers;
};

struct Summary {
  std::uint64_t Launches = 0;
  std::uint64_t UncheckedLaunches = 0;
  /// Distinct findings, by severity.
  std::array<std::uint64_t, 3> Found{};
  std::uint64_t Suppressed = 0;
  /// Processes that left no summary, and so no count of their launches.
  std::uint64_t CutShort = 0;
  Severity Show = Severity::Warning;
  /// The findings that were shown and happened more than once.
  std::vector<Occurrences> Repeated;
  /// The findings that were shown and stand for others.
  std::vector<Occurrences> Leaders;
  std::vector<SkippedCheck> SkippedChecks;
  std::vector<std::string> UnusedSuppressions;
  TargetRegions Regions;
  /// The regions that never ran are listed.
  bool ListsRegions = false;
  TransferTotals Transfers;
  /// The findings that have Wasted, shown or not, unless they are suppressed.
  std::vector<Diagnostic> Waste;

  bool hasUnmetCheck() const {
    return CutShort ||
           std::ranges::count(SkippedChecks, Gap::Unmet, &SkippedCheck::Kind);
  }
  /// The rule of the fail-on option.
  bool hasAny(Severity Least) const {
    return std::any_of(Found.begin() + static_cast<int>(Least), Found.end(),
                       std::identity());
  }
  std::uint64_t count(Severity Level) const {
    return Found[static_cast<std::size_t>(Level)];
  }
};

} // namespace ompxray
