// The bits of LIBOMPTARGET_INFO that belong to ompxray.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace ompxray {

enum class InfoFlag : std::uint32_t {
  Tables = 65536,
  LaunchPointers = 131072,
  ZeroLengthSections = 262144,
};

/// Reads the variable as libomptarget does: decimal, and -1 sets every bit.
inline std::uint32_t infoFlagsFromEnvironment() {
  const char *Text = std::getenv("LIBOMPTARGET_INFO");
  return Text ? static_cast<std::uint32_t>(std::strtol(Text, nullptr, 10)) : 0;
}

} // namespace ompxray
