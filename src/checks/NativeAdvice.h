// Words the finding for a pointer that a CUDA or HIP kernel gets.
#pragma once

#include "checks/MemberAdvice.h"

namespace ompxray {

Advice adviseOnNative(Describer &Words, const Launch &L,
                      const BadPointer &Pointer);

} // namespace ompxray
