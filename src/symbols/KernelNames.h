// Reads the names that compilers give to kernels and outlined regions.
#pragma once

#include "model/Site.h"

#include <string_view>
#include <vector>

namespace ompxray {

/// The function and line in "__omp_offloading_<id>_<id>_<function>_l<line>".
Place parseKernelName(std::string_view Name);

/// "target region in forall<...> at forall.h:13", or a demangled function. File
/// is the one that a target region is in, if known.
std::string describeDeviceFunction(std::string_view LinkerName,
                                   const std::string &File);

/// The types in the parameter list of a C++ kernel; empty for a C name.
std::vector<std::string> parameterTypesIn(const std::string &LinkerName);

} // namespace ompxray
