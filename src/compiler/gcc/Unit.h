// What is done once for each compile unit.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// Before the interprocedural passes. It adds a constructor, which tells the
/// library of the unit and of its declared variables.
void registerUnit();

/// After them, and before any mayRunInKernel().
void findKernelCode();
/// False if only the host can run it, as far as this unit shows.
bool mayRunInKernel(tree Function);

/// Puts layout::RebuiltMark in front of each function.
void markFunctions();

} // namespace ompxray::plugin
