// The fields of the records that a run and ompxray-report both write, and that
// ompxray-report reads back.
#pragma once

#include "report/Json.h"
#include "report/Summary.h"

namespace ompxray {

/// Whole records of the calling process.
Json findingRecord(const Occurrences &Reported);
Json summaryRecord(const Summary &Totals);

Json remedyJson(const Remedy &Facts);
/// Null for a kind that only a later release knows. Throws for a member of the
/// wrong type.
std::shared_ptr<const Remedy> remedyIn(const nlohmann::json &Fields);

} // namespace ompxray
