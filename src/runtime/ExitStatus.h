// Decides whether a run that would end with status 0 fails.
#pragma once

#include "options/Options.h"
#include "report/Summary.h"

namespace ompxray {

/// The status that fail-unchecked asks for, or 0. It says why on stderr.
int failIfUnchecked(const Options &Chosen, const Summary &Totals,
                    bool IsForkedChild);

/// The rule of fail-on. It takes no lock, so it holds even if the summary
/// fails.
int statusAfterFindings(int Status);

} // namespace ompxray
