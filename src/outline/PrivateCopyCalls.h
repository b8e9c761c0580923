// Adds calls after a kernel's directive that say what its private copies are
// for. clang then generates the address of each original, wherever that lives.
#pragma once

#include <clang/AST/Stmt.h>

namespace ompxray::outline {

/// The directive itself, if Step is the block that joins it with those calls.
const clang::Stmt *withoutPrivateCopyCalls(const clang::Stmt *Step);

} // namespace ompxray::outline
