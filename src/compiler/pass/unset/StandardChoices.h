// std::min, std::max and std::clamp only choose an argument, and so are no use
// of an unset one.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization: excuses the branches of these functions. Unoptimized
/// code would lose an unset number whose rival is chosen, so it gets a select
/// of the two values in place of the call, as optimized code does.
void prepareStandardChoices(llvm::Module &Unit);

} // namespace ompxray::pass
