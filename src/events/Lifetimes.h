// Ends the lives of host data and of blocks in the model, and publishes what
// that leaves dangling. No check does so, and thus none depends on another for
// it. Only the dispatcher includes this.
#pragma once

#include "events/Dispatcher.h"

namespace ompxray {

/// Each comes before the subscribers hear the event.
void updateLifetimes(CheckContext &, Dispatcher &, const auto &) {}
void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const HostFree &Event);
void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const DirectiveBegin &Event);
void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const DirectiveEnd &Event);
void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const TargetFree &Event);

} // namespace ompxray
