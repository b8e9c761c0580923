// The lines of the file that record=PATH writes. docs/porting.md describes
// them.
#pragma once

#include "findings/AccessRecord.h"
#include "findings/CheckContext.h"

namespace ompxray {

inline constexpr int RecordVersion = 1;

/// Names the process's binaries. It comes early, since the run may crash.
std::string programRecordLine();

/// One for each allocation, and one that ends them.
std::string accessRecordLines(CheckContext &Ctx, const AccessRecord &Record);

} // namespace ompxray
