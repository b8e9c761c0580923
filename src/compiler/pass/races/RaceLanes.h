// Marks where each lane of a simd loop starts.
#pragma once

#include <llvm/IR/Function.h>

namespace ompxray::pass {

/// Before optimization. The iterations of a loop that is also shared out are
/// told apart already.
void markLanes(llvm::Function &Twin);

} // namespace ompxray::pass
