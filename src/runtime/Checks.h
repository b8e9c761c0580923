// Makes the checks of Checks.def.
#pragma once

#include "events/Subscriber.h"

namespace ompxray {

#define OMPXRAY_CHECK(Class, Name)                                             \
  std::unique_ptr<Subscriber> make##Class(CheckContext &Ctx);
#include "runtime/Checks.def"

} // namespace ompxray
