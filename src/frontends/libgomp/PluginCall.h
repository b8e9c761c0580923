// A call that libgomp makes to its plugin.
#pragma once

#include "support/Address.h"

namespace ompxray::gomp {

// NOLINTBEGIN(readability-identifier-naming): libgomp's names
enum class PluginFunction : std::uint8_t {
#define OMPXRAY_PLUGIN_FUNCTION(Name) Name,
#include "frontends/libgomp/PluginFunctions.def"
};
// NOLINTEND(readability-identifier-naming)

struct PluginCall {
  PluginFunction Function;
  /// Seven, of which only a function's own have any meaning.
  const std::uintptr_t *Arguments;

  int intAt(int Index) const { return static_cast<int>(Arguments[Index]); }
  template <class T = void> T *pointerAt(int Index) const {
    return pointerTo<T>(Arguments[Index]);
  }
};

} // namespace ompxray::gomp
