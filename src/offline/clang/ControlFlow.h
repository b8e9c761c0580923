// What a function's control flow graph shows, and its statements do not.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

struct ControlFlow {
  ControlFlow(const Spelling &Source, const FunctionDecl &Function);

  /// From a label to each goto that can come round to it again.
  json::Array GotoLoops;
  /// Control can leave by a return that is not the last statement.
  bool ReturnsEarly = false;
};

} // namespace ompxray::outline
