// Gives each team its own copy of a variable with omp_pteam_mem_alloc, which
// all its threads share, as on a GPU.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization.
void moveTeamVariables(llvm::Module &Unit);

} // namespace ompxray::pass
