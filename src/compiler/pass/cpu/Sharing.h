// Whether all that a region does lies in the loops that it shares out.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

enum class Members : uint8_t { Teams, Threads };

/// Before optimization. False if Body has no such loop, if each member does
/// something besides, or if a member carries a scalar from one iteration to the
/// next.
bool onlySharesWork(llvm::Function &Body, Members Among);

/// Whether a body of teams has a `distribute parallel for`.
bool hasCombinedLoop(llvm::Function &Body);

} // namespace ompxray::pass
