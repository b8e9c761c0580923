// The JSON Lines records. Each function returns one whole line.
#pragma once

#include "model/Allocation.h"
#include "model/UnmappedSections.h"
#include "report/Summary.h"

namespace ompxray {

inline constexpr int JsonSchema = 1;

struct DeviceTotals {
  std::uint64_t Mappings = 0;
  std::uint64_t MappedBytes = 0;
  std::uint64_t Blocks = 0;
  std::uint64_t BlockBytes = 0;
};

/// A `finding` record, or a `same-cause` record.
std::string findingJson(const Occurrences &Reported);
std::string summaryJson(const Summary &Totals);

/// A `mapping` record, or a `block` record.
std::string allocationJson(const Allocation &Entry, const Place &CreatedAt,
                           const Place &LastIn, const Place &LastOut);

std::string deviceJson(int Number, std::string_view Name,
                       const DeviceTotals &Totals);
std::string sectionJson(const UnmappedSection &Section, const Place &Where);

/// The `message` of a finding: its title and details, a line each.
std::string messageOf(const Diagnostic &Found);

} // namespace ompxray
