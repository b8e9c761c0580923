// The listings that LIBOMPTARGET_INFO asks for: good pointers as well as bad.
#pragma once

#include "checks/BadPointer.h"
#include "checks/CheckContext.h"

#include <span>

namespace ompxray {

struct Listing {
  std::string Heading;
  std::vector<std::string> Lines;
};

/// Each pointer of a launch, with its verdict.
Listing listPointers(CheckContext &Ctx, const Launch &L,
                     std::span<const BadPointer> BadPointers);

/// Each zero-length section of a construct, and what it resolved to.
Listing listSections(CheckContext &Ctx, const Launch &L);

} // namespace ompxray
