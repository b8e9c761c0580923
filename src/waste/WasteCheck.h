// The subscriber behind waste=on.
#pragma once

#include "events/Subscriber.h"

namespace ompxray {

/// It must hear each event before the access check, which resets what it asks.
std::unique_ptr<Subscriber> makeWasteCheck(CheckContext &Ctx);

} // namespace ompxray
