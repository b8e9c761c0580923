// Marks where each iteration of a worksharing or distribute loop starts.
#pragma once

#include <llvm/IR/InstrTypes.h>

namespace ompxray::pass {

/// Call is in a twin, and still as the front end wrote it. False if it starts a
/// loop whose iterations cannot be found.
bool markLoopAt(llvm::CallBase &Call);

} // namespace ompxray::pass
