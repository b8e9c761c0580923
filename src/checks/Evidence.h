// Everything that a check may consult.
#pragma once

#include "model/Memory.h"
#include "symbols/Symbols.h"
#include "symbols/ThreadStacks.h"

namespace ompxray {

struct Evidence {
  Guarded<Memory> Tables;
  Symbols Program;
  ThreadStacks Stacks;
};

} // namespace ompxray
