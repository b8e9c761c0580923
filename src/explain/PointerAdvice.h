// The parts of a pointer's finding that depend on how it reaches the kernel.
#pragma once

#include "explain/Describer.h"

namespace ompxray {

struct Advice {
  std::string Title;
  /// The pointer, its value and its route.
  std::string Subject;
  std::string Outcome;
  std::string Fix;
};

/// "kernel receives a host pointer", and the like.
std::string titleFor(const Launch &L, const PointerFacts &Facts);

/// For a pointer inside an object.
Advice adviseOnMember(Describer &Words, const Launch &L,
                      const BadPointer &Pointer);
/// For one that a CUDA or HIP kernel gets.
Advice adviseOnNative(Describer &Words, const Launch &L,
                      const BadPointer &Pointer);

} // namespace ompxray
