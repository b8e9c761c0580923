// The listings that LIBOMPTARGET_INFO asks for: good pointers as well as bad.
#pragma once

#include "checks/Evidence.h"
#include "checks/Suspect.h"

#include <span>

namespace ompxray {

struct Listing {
  std::string Heading;
  std::vector<std::string> Lines;
};

/// Each pointer of a launch, with its verdict.
Listing listPointers(Evidence &Known, const Launch &Within,
                     std::span<const Suspect> Suspects);

/// Each zero-length section of a construct, and what it resolved to.
Listing listSections(Evidence &Known, const Launch &Within);

} // namespace ompxray
