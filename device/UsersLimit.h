// How ompxray-cc tells the pass of a flag that only ptxas gets.
#pragma once

namespace ompxray::layout {

/// An environment variable, set if the command has a limit of registers. ptxas
/// would then refuse the limits of the pass.
inline constexpr char UsersRegisterLimit[] = "OMPXRAY_CC_HAS_REGISTER_LIMIT";

} // namespace ompxray::layout
