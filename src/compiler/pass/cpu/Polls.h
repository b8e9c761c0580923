// A team's threads share one core, so one that waits in a loop for another has
// to give way to it.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization: has the runtime told of each atomic or volatile read
/// that a loop may be waiting on. Returns whether Code may wait, also by locks
/// or flushes.
bool announcePolls(llvm::Function &Code);

} // namespace ompxray::pass
