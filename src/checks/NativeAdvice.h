// Words the finding for a pointer that a CUDA or HIP kernel gets.
#pragma once

#include "checks/MemberAdvice.h"

namespace ompxray {

Advice adviseOnNative(Narrator &Words, const Launch &Within,
                      const Suspect &Pointer);

} // namespace ompxray
