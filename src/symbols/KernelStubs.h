// Finds the host stub of a CUDA or HIP kernel, whose parameters have the types
// of the kernel's.
#pragma once

#include "symbols/UnitIndex.h"

namespace ompxray {

/// Unit and Around hold a call that leads to the kernel's launch.
std::optional<Dwarf_Die> findKernelStub(UnitIndex &Index, Dwarf_Die Unit,
                                        const Scopes &Around,
                                        const std::string &LinkerName);

} // namespace ompxray
