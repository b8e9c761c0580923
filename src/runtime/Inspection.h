// Runs the pointer checks on a construct, and reports what they find.
#pragma once

#include "model/Diagnostic.h"
#include "runtime/Activity.h"

#include <span>

namespace ompxray {

/// Call it when the construct's maps are in place and before its kernel
/// starts, with no lock held. Fills in Current.BadPointers.
void inspect(Activity &Current);
/// The same for arguments that have their declarations already.
void inspectTyped(Activity &Current);

/// Reports Current.Unsettled, once the kernel has finished.
void settleSuspects(Activity &Current);

/// Reports the findings of one call, which are counted for each caller.
void reportAll(const Site &Where, std::span<const LazyFinding> Findings);

// The two halves of inspect(), for a launch that the API only imagines.
void findSuspects(Activity &Current);
void reportSuspects(const Launch &L, std::span<const BadPointer> BadPointers);

} // namespace ompxray
