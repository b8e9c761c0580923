// Runs the pointer checks on a construct, and reports what they find.
#pragma once

#include "runtime/Activity.h"

namespace ompxray {

/// Call it when the construct's maps are in place and before its kernel
/// starts, with no lock held. Fills in Current.Suspects.
void inspect(Activity &Current);

// The two halves of inspect(), for a launch that the API only imagines.
void findSuspects(Activity &Current);
void reportSuspects(const Activity &Current);

} // namespace ompxray
