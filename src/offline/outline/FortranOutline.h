// Outlines free-form Fortran from the first words of its statements.
#pragma once

#include "offline/outline/Outline.h"

namespace ompxray {

UnitOutline outlineFortran(const SourceFile &File);

} // namespace ompxray
