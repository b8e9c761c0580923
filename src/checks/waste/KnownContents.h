// The hash of what each range held when it was last copied.
#pragma once

#include "checks/waste/Copy.h"
#include "support/RangeMap.h"

#include <bit>
#include <map>
#include <optional>

namespace ompxray::waste {

/// Whether one side changes a range between its copies. Finding out costs as
/// much as a copy on a GPU.
/// Guess: the 1st, 2nd, 4th, ... copy stands for those that follow it. If they
/// differ from it, waste is missed or overstated.
struct ChangeSampler {
  /// Counts a copy, and says whether to look at this one.
  bool isDue(bool IsCheap) { return std::has_single_bit(++Copies) || IsCheap; }

  std::uint64_t Copies = 0;
  /// At the latest look.
  std::optional<bool> Changes;
};

struct Contents {
  void record(const Copy &Made, std::uint64_t NewHash,
              std::uint64_t LaunchCount) {
    *this = {.Last = Made,
             .Hash = NewHash,
             .Launches = LaunchCount,
             .Kernels = Kernels,
             .Host = Host,
             .HostGotSame = HostGotSame};
  }

  Copy Last;
  std::uint64_t Hash = 0;
  /// How many kernels had been launched by then.
  std::uint64_t Launches = 0;
  /// Last has been counted as waste.
  bool LastIsCounted = false;
  /// Last is a copy back by rebuilt code, so whether the host reads it is never
  /// guessed.
  bool LastIsRebuilt = false;
  /// No kernel ran between Last and the release of its allocation.
  bool WasCurrentAtRelease = false;
  ChangeSampler Kernels, Host;
  /// Some copy back has brought the bytes of the copy before it.
  bool HostGotSame = false;
};

/// Not synchronized. Past MaxRanges, it starts anew.
class KnownContents {
public:
  static constexpr std::size_t MaxRanges = 1 << 16;

  /// Null unless the last copy there was of exactly this range.
  Contents *find(const Copy &Next) {
    Contents *Found = ByDevice[Next.DeviceNumber].find(Next.data().Begin);
    return Found && Found->Last.data() == Next.data() ? Found : nullptr;
  }

  /// Drops the ranges that Next overlaps.
  void forget(const Copy &Next) {
    ByDevice[Next.DeviceNumber].erase(Next.data());
  }

  /// Keeps the samplers of the same range.
  Contents &entryFor(const Copy &Next) {
    if (Contents *Same = find(Next))
      return *Same;
    RangeMap<Contents> &All = ByDevice[Next.DeviceNumber];
    if (All.size() == MaxRanges)
      All.clear();
    return All.emplace(Next.data(), Contents{Next});
  }

  /// Calls Visit(Contents &) for those that begin in Data.
  void forEachIn(int DeviceNumber, AddressRange Data, auto Visit) {
    for (auto &[Range, Known] : ByDevice[DeviceNumber].overlapping(Data))
      if (Data.contains(Range.Begin))
        Visit(Known);
  }

private:
  std::map<int, RangeMap<Contents>> ByDevice;
};

} // namespace ompxray::waste
