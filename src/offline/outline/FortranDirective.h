// Reads a directive of free-form Fortran. flang offers other programs no syntax
// tree.
#pragma once

#include "offline/outline/Directive.h"

namespace ompxray {

/// Whether the line starts with !$omp.
bool hasSentinel(const SourceFile &File, unsigned Line);

/// The OpenMP directive that starts on that line, with its continuation lines.
std::optional<Directive> readFortranDirective(const SourceFile &File,
                                              unsigned Line);

} // namespace ompxray
