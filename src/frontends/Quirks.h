// Says which rows of Quirks.def hold for the runtimes that are loaded.
#pragma once

#include <array>
#include <atomic>
#include <climits>
#include <cstdint>

namespace ompxray {

/// AMD's fork of libomptarget has a version as both of the first two.
enum class Component : std::uint8_t {
  Libomptarget,
  AmdLibomptarget,
  Hip,
  Count
};

enum class Quirk : std::uint8_t {
#define OMPXRAY_QUIRK(Enumerator, ...) Enumerator,
#include "frontends/Quirks.def"
};

/// A front end sets its component's before it asks. It is 0 while unknown.
inline std::atomic<int> &majorVersionOf(Component Which) {
  static constinit std::array<std::atomic<int>,
                              static_cast<std::size_t>(Component::Count)>
      Versions{};
  return Versions[static_cast<std::size_t>(Which)];
}

inline bool has(Quirk Wanted) {
  struct Row {
    Component Of;
    int First, Last;
  };
  constexpr int Newest = INT_MAX;
  static constexpr std::array Rows{
#define OMPXRAY_QUIRK(Enumerator, Of, First, Last, Test)                       \
  Row{Component::Of, First, Last},
#include "frontends/Quirks.def"
  };
  const auto [Of, First, Last] = Rows[static_cast<std::size_t>(Wanted)];
  const int Version = majorVersionOf(Of);
  return First <= Version && Version <= Last;
}

} // namespace ompxray
