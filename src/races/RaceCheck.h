// The subscriber behind races=on.
#pragma once

#include "events/Subscriber.h"

namespace ompxray {

/// It must hear each event before the access check, which gives a kernel the
/// trace that it asks for.
std::unique_ptr<Subscriber> makeRaceCheck(CheckContext &Ctx);

} // namespace ompxray
