// Marks what orders accesses in a twin: the calls of the OpenMP runtime.
#pragma once

#include "compiler/pass/common/Sources.h"

namespace ompxray::pass {

/// Before optimization, while the calls are as the front end wrote them.
void markRaceOrder(llvm::Function &Twin, SourceTable &Sources);

/// Whether a call of the runtime bears on order, and came into a twin later.
bool isUnmarkedOrder(const llvm::CallBase &Call);

} // namespace ompxray::pass
