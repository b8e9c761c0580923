// Keeps edited Fortran directives within the 132 columns of free form.
#pragma once

#include "offline/fixes/Edit.h"

namespace ompxray {

/// Adds continuation lines where the edits of File would make a line too long.
/// Those must not conflict, and are sorted afterwards.
void keepWithinColumns(const SourceFile &File, std::vector<Edit> &Edits);

} // namespace ompxray
