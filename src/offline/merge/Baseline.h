// Writes and refreshes a file of suppressions for the findings that are known.
#pragma once

#include "offline/merge/MergedReport.h"

namespace ompxray {

/// Old is what the file holds now. Its comments stay, and so does each rule
/// unless Report shows that it matches nothing. A rule is added for each
/// finding that is still not suppressed.
std::string refreshedBaseline(std::string_view Old, const MergedReport &Report);

} // namespace ompxray
