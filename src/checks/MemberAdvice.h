// Words the finding for a pointer inside an object. Each shape has its own fix.
#pragma once

#include "checks/BadPointer.h"
#include "checks/Describer.h"

namespace ompxray {

/// The parts of a pointer's finding that depend on how it reaches the kernel.
struct Advice {
  std::string Title;
  std::string Variable;
  /// The pointer, its value and its route.
  std::string Subject;
  std::string Outcome;
  std::string Fix;
};

/// "kernel receives a host pointer", and the like.
std::string titleFor(const Launch &L, const PointerFacts &Facts);

Advice adviseOnMember(Describer &Words, const Launch &L,
                      const BadPointer &Pointer);

/// For Diagnostic::Cause: the same by whichever path a kernel reaches the
/// member. The members of *this that a kernel does not name share one. In has a
/// holder.
std::size_t causeOf(const Member &In);

} // namespace ompxray
