// The outermost loops of a kernel, whose bounds can be the length of an array.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

class KernelLoops {
public:
  KernelLoops(const Spelling &Source, const OMPExecutableDirective &Kernel);

  /// ArrayUse::LoopsInSubscript, for one subscript.
  unsigned countIn(const Expr &Subscript) const;
  /// Whether it counts up by one through the iterations of so many loops, as
  /// `i * n + j` does.
  bool sweeps(const Expr &Subscript, unsigned Count) const;

  /// Statement::Loops and Statement::LoopsInTripCount.
  json::Array Loops;
  unsigned InTripCount = 0;

private:
  SmallVector<const ValueDecl *> Counters;
  SmallVector<const Expr *> Bounds;
};

} // namespace ompxray::outline
