// The host object behind a section.
#pragma once

#include "checks/Evidence.h"
#include "model/Clause.h"

namespace ompxray {

struct HostObject {
  enum class Kind : std::uint8_t { Heap, Global, Local };

  Kind Is = Kind::Heap;
  AddressRange Range;
};

/// The object that a section is meant to lie in; empty where its extent is not
/// known. A pool counts as one object. A heap object becomes watched, so that
/// we hear when it is freed.
std::optional<HostObject> hostObjectOf(Evidence &Known, const Site &Where,
                                       const Clause &Item);

} // namespace ompxray
