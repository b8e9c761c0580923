// The table that ends a run with waste=on.
#pragma once

#include "report/Summary.h"

namespace ompxray {

/// Empty if no process looked for waste.
std::string wasteTable(const Summary &Totals);

} // namespace ompxray
