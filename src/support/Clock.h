// The time, for measuring.
#pragma once

#include <chrono>

namespace ompxray {

inline double steadySeconds() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

} // namespace ompxray
