// Most loads read an allocation that their kernel never writes, and so cannot
// race. Once a load has long done only that, it stops calling the library.
#pragma once

#include "checks/races/Memory.h"

#include <set>

namespace ompxray::races {

/// For one launch. Thread-safe.
class QuietInputs {
public:
  /// How many times a thread runs a load before that is quiet: in all, and
  /// in each launch.
  static constexpr std::uint32_t FirstPatience = 1U << 20, Patience = 1U << 8;

  explicit QuietInputs(std::uint64_t Launch) : Launch(Launch) {}
  ~QuietInputs();
  QuietInputs(const QuietInputs &) = delete;

  /// False if the launch has written Input, or Load has been woken before.
  bool silence(layout::RaceSite &Load, const Region &Input);
  /// Before the launch's first write there. False if loads have gone unseen.
  bool noteWrite(const Region &Output);
  bool hasWritten(const Region &Data) const {
    return Data.LastWriter.load(std::memory_order_relaxed) == Launch;
  }

private:
  const std::uint64_t Launch;
  Guarded<std::set<std::pair<const Region *, layout::RaceSite *>>> Silenced;
};

} // namespace ompxray::races
