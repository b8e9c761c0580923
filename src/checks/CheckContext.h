// Everything that a check may consult.
#pragma once

#include "model/DeviceTables.h"
#include "symbols/Symbols.h"
#include "symbols/ThreadStacks.h"

namespace ompxray {

struct CheckContext {
  Guarded<DeviceTables> Tables;
  Symbols Program;
  ThreadStacks Stacks;
};

} // namespace ompxray
