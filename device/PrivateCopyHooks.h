// The calls that the clang plugin adds after a kernel's directive.
#pragma once

namespace ompxray {

/// A function of the library, for a copy that holds a result.
inline constexpr char PrivateResultHook[] = "ompxray_private_result";

/// No function: the pass reads and removes its calls. They give the name of a
/// scalar that is assigned only in copies which the program asked for, and the
/// line of the kernel's directive.
inline constexpr char RequestedCopyMarker[] = "ompxray_requested_copy";

} // namespace ompxray
