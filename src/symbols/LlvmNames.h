// The names that clang and flang give to what they generate for OpenMP. Outside
// the front ends and the pass, no other file spells them.
#pragma once

#include <string_view>

namespace ompxray::llvm_names {

/// A kernel's linker name starts so.
inline constexpr std::string_view KernelPrefix = "__omp_offloading_";
/// A region that has been made a function has this in its name. On the host, a
/// dot and this follow the name of the function that it was in.
inline constexpr std::string_view Outlined = "omp_outlined";
/// With -g, a region's body is in a second function, whose name ends so.
inline constexpr std::string_view DebugSuffix = "_debug__";
/// Follows a kernel's name in that of its outermost parallel or teams region.
inline constexpr std::string_view FirstRegionSuffix =
    "_debug__.omp_outlined_debug__";
/// The variable that counts a worksharing loop's iterations.
inline constexpr std::string_view IterationVariable = ".omp.iv";
/// A kernel's parameter for the extent of a variable-length array.
inline constexpr std::string_view ArrayExtent = "vla";

inline bool isKernel(std::string_view Function) {
  return Function.starts_with(KernelPrefix);
}

/// Of a function or a variable that has no name in the source.
inline bool isGenerated(std::string_view Name) {
  return Name.starts_with("__") || Name.starts_with('.');
}

} // namespace ompxray::llvm_names
