// Tells the library what a nowait construct maps, when its task is made. The
// runtime itself learns that only when the task runs.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization, which would take the map arrays apart.
void announceDeferredTasks(llvm::Module &Unit);

} // namespace ompxray::pass
