// Says which allocation a record is of, and where its data region belongs.
#pragma once

#include "findings/AccessRecord.h"
#include "findings/CheckContext.h"

namespace ompxray {

/// Its name where it is allocated, or else in its first directive, and that
/// place. Either may be empty.
std::pair<std::string, Place> nameOfAllocation(CheckContext &Ctx,
                                               const RecordedAllocation &Data);

/// "app.c:12 to 14 in main": the lines that lead to all its directives, in the
/// function that allocates it or else in the outermost. May be empty.
std::string linesThatUse(CheckContext &Ctx, const RecordedAllocation &Data);

} // namespace ompxray
