// What front ends tell the access checks alone, with no event. Call these with
// no lock held. They do nothing unless the checks keep states.
#pragma once

#include "findings/AccessFacts.h"

namespace ompxray::access {

/// As notePrivateResult().
void announcePrivateResult(LostPrivateWrite Lost);

/// For each item of such an update.
void announceSkippedUpdate(const SkippedUpdate &Update);

/// omp_target_memset sets these bytes, whether or not by a copy.
void announceFill(int DeviceNumber, AddressRange Target);

} // namespace ompxray::access
