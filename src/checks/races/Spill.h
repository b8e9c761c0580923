// Keeps the records that a word's own cell has no room for, such as a second
// reader's. It has a fixed size, so it forgets some.
#pragma once

#include "checks/races/ShadowWord.h"

#include <array>
#include <bit>
#include <utility>

namespace ompxray::races {

/// Thread-safe, and never waits. It is valid when it is all zeros.
class Spill {
public:
  /// A read and a write for each byte that an access can start at.
  using Records = std::array<ShadowWord, 2 * WordSize>;

  /// Returns the flag for the cell.
  std::uint64_t add(const Cell &Of, ShadowWord Extra) {
    withLine(Of, [&](Line &Found) {
      if (std::exchange(Found.Of, &Of) != &Of)
        Found.All = {};
      Found.All[std::countr_zero(Extra.bytes()) * 2 +
                Extra.has(ShadowWord::Writes)] = Extra;
    });
    return Extra.has(ShadowWord::Writes) ? ShadowWord::SpilledWrite
                                         : ShadowWord::SpilledRead;
  }

  /// The records may be of earlier kernels.
  Records of(const Cell &Of) {
    Records All{};
    withLine(Of, [&](const Line &Found) {
      if (Found.Of == &Of)
        All = Found.All;
    });
    return All;
  }

  void clear() {
    for (Line &Each : Lines)
      Each.Of = nullptr;
  }

private:
  struct Line {
    std::atomic<bool> IsBusy;
    const Cell *Of;
    Records All;
  };

  void withLine(const Cell &Of, auto Work) {
    Line &Found =
        Lines[reinterpret_cast<std::uintptr_t>(&Of) / sizeof Of % Lines.size()];
    if (Found.IsBusy.exchange(true, std::memory_order_acquire))
      return;
    Work(Found);
    Found.IsBusy.store(false, std::memory_order_release);
  }

  /// A prime, so that arrays do not fall on the same lines.
  std::array<Line, 16381> Lines;
};

} // namespace ompxray::races
