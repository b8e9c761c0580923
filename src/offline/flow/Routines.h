// What a call of a library does to the program's memory.
#pragma once

#include "offline/flow/Cursor.h"

namespace ompxray::flow {

using Arguments = std::vector<const Value *>;

/// Made is a routine, or the call of a function whose source is missing.
/// Returns the result. It calls back no function of the program's.
const Value *runRoutine(Cursor &Run, const Term &Made, const std::string &Name,
                        const Arguments &Given);

/// For code that may read and write all that it can reach.
const Value *runAnything(Cursor &Run, const Term &Made, const Arguments &Given);

} // namespace ompxray::flow
