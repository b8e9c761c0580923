// Outlines all the free-form Fortran files of a program together, with terms.
#pragma once

#include "offline/outline/Outline.h"

#include <span>

namespace ompxray {

/// One for each file.
std::vector<UnitOutline>
outlineFortranProgram(std::span<const SourceFile *const> Files);

} // namespace ompxray
