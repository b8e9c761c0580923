// Puts events on the timeline.
#pragma once

#include "events/Subscriber.h"
#include "report/Timeline.h"

namespace ompxray {

std::unique_ptr<Subscriber> makeTimelineSubscriber(CheckContext &Ctx,
                                                   Timeline &Trace);

} // namespace ompxray
