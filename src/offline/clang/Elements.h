// The arrays whose elements a statement assigns.
#pragma once

#include "Expressions.h"

#include <set>

namespace ompxray::outline {

/// What an assignment or an increment changes, or null.
const Expr *targetOf(const Stmt &Step);

/// Their paths, for Step alone and not its parts. With CallsLeft, a call counts
/// for the arguments that its callee assigns through.
std::set<std::string> arraysAssignedBy(const Stmt &Step, int CallsLeft);

} // namespace ompxray::outline
