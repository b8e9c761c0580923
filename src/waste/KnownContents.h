// The hash of what each range held when it was last copied.
#pragma once

#include "waste/Copy.h"

#include <bit>
#include <map>
#include <optional>

namespace ompxray::waste {

/// Whether one side changes a range between its copies. Finding out costs as
/// much as a copy on a GPU, so it is done the 1st, 2nd, 4th, ... time.
struct Habit {
  bool isDue(bool IsCheap) { return std::has_single_bit(++Chances) || IsCheap; }

  std::uint64_t Chances = 0;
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
  Habit Kernels, Host;
  /// Some copy back has brought the bytes of the copy before it.
  bool HostGotSame = false;
};

/// Not synchronized. Past MaxRanges, it starts anew.
class KnownContents {
public:
  static constexpr std::size_t MaxRanges = 1 << 16;

  /// Null unless the last copy there was of exactly this range.
  Contents *find(const Copy &Next) {
    const auto Found = All.find({Next.DeviceNumber, Next.data().Begin});
    return Found != All.end() && Found->second.Last.data() == Next.data()
               ? &Found->second
               : nullptr;
  }

  /// Drops the ranges that Next overlaps.
  void forget(const Copy &Next) {
    const AddressRange Data = Next.data();
    auto First = All.lower_bound({Next.DeviceNumber, Data.Begin});
    if (First != All.begin() &&
        std::prev(First)->first.first == Next.DeviceNumber &&
        std::prev(First)->second.Last.data().overlaps(Data))
      --First;
    All.erase(First, All.lower_bound({Next.DeviceNumber, Data.end()}));
  }

  /// Keeps the habits of the same range.
  Contents &entryFor(const Copy &Next) {
    if (Contents *Same = find(Next))
      return *Same;
    forget(Next);
    if (All.size() == MaxRanges)
      All.clear();
    return All[{Next.DeviceNumber, Next.data().Begin}] = {Next};
  }

  /// Calls Visit(Contents &) for those that begin in Data.
  void forEachIn(int DeviceNumber, AddressRange Data, auto Visit) {
    for (auto Next = All.lower_bound({DeviceNumber, Data.Begin});
         Next != All.end() && Next->first < std::pair(DeviceNumber, Data.end());
         ++Next)
      Visit(Next->second);
  }

private:
  std::map<std::pair<int, Address>, Contents> All;
};

} // namespace ompxray::waste
