// The outermost loops of a kernel, whose bounds can be the length of an array.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

class KernelLoops {
public:
  KernelLoops(const Spelling &Source, const OMPExecutableDirective &Kernel);

  /// ArrayUse::LoopsInSubscript, for one subscript.
  unsigned countIn(const Expr &Subscript) const;

  /// Region::Loops and Region::LoopsInTripCount.
  json::Array Loops;
  unsigned InTripCount = 0;

private:
  SmallVector<const ValueDecl *> Counters;
};

} // namespace ompxray::outline
