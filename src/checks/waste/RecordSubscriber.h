// Tells the recorder what happens to the host's allocations.
#pragma once

#include "checks/waste/Recorder.h"
#include "events/Subscriber.h"

#include <memory>

namespace ompxray {

using SharedRecorder = std::shared_ptr<Guarded<waste::Recorder>>;

/// The host's own accesses, and trifles, are recorded only with record=PATH.
std::unique_ptr<Subscriber> makeRecordSubscriber(CheckContext &Ctx,
                                                 SharedRecorder Into);

} // namespace ompxray
