// Makes all checks.
#pragma once

#include "events/Dispatcher.h"

namespace ompxray {

#define OMPXRAY_CHECK(Class, Name)                                             \
  std::unique_ptr<Subscriber> make##Class(CheckContext &Ctx);
#include "checks/suite/Checks.def"

/// Subscribes the checks that the options of Ctx ask for.
void subscribeChecks(CheckContext &Ctx, Dispatcher &Events);

} // namespace ompxray
