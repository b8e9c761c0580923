// The listings that LIBOMPTARGET_INFO asks for: good pointers as well as bad.
#pragma once

#include "findings/CheckContext.h"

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

/// All that a closure or a functor holds, as a debugger would show it. Object
/// is one of L's arguments, and is read on the host.
Listing listCaptures(CheckContext &Ctx, const Launch &L, const Argument &Object,
                     std::span<const BadPointer> BadPointers);

/// "ok", or the severity of the bad pointer that has this path.
const char *verdictOn(const std::string &Path, const Launch &L,
                      std::span<const BadPointer> BadPointers);

} // namespace ompxray
