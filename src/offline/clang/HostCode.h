// The places between a function's offloading where a directive can go.
#pragma once

#include "CallGraph.h"

namespace ompxray::outline {

/// FunctionOutline::HostCodes.
json::Array hostCodeIn(const Spelling &Source, const CallGraph &Calls,
                       const Stmt &Body);

} // namespace ompxray::outline
