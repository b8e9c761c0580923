// Reads a directive of free-form Fortran. flang offers other programs no syntax
// tree.
#pragma once

#include "offline/outline/Directive.h"

namespace ompxray {

/// The OpenMP directive that starts on that line, with its continuation lines.
std::optional<Directive> readFortranDirective(const SourceFile &File,
                                              unsigned Line);

} // namespace ompxray
