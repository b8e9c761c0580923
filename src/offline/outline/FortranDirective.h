// Reads a directive of free-form Fortran. flang offers other programs no syntax
// tree.
#pragma once

#include "offline/outline/Directive.h"

namespace ompxray {

/// "!$omp" or "!$acc", if the line starts with that in any letter case.
std::string_view sentinelOn(const SourceFile &File, unsigned Line);
/// Whether it is that of the file's model.
bool hasSentinel(const SourceFile &File, unsigned Line);

/// The directive that starts on that line, with its continuation lines.
std::optional<Directive> readFortranDirective(const SourceFile &File,
                                              unsigned Line);

} // namespace ompxray
