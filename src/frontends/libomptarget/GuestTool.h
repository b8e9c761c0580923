// OpenMP starts one tool only, so we start the one that it would have, and
// share the events that both of us want.
#pragma once

#include "frontends/libomptarget/abi/Ompt.h"

#include <span>

namespace ompxray::guest {

/// Searches as libomp does: the process, OMP_TOOL_LIBRARIES, then Archer.
/// Null if there is none.
ompt_start_tool_result_t *find(unsigned Version, const char *Runtime);
/// Ours are the events that we have set callbacks for.
void initialize(ompt_function_lookup_t Lookup, int InitialDevice,
                std::span<const ompt_callbacks_t> Ours);
void finalize();

/// What to call after our own callback for Event, with its arguments; or null.
ompt_callback_t callbackFor(ompt_callbacks_t Event);

} // namespace ompxray::guest
