// The subscriber behind waste=on.
#pragma once

#include "checks/access/AccessCheck.h"
#include "checks/waste/RecordSubscriber.h"

namespace ompxray {

/// Accesses tells what rebuilt kernels have used, and must hear each event
/// later.
std::unique_ptr<Subscriber>
makeWasteCheck(CheckContext &Ctx, AccessCheck &Accesses, SharedRecorder Record);

} // namespace ompxray
