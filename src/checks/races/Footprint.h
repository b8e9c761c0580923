// The bytes that a construct reads and writes, for comparing it with others.
#pragma once

#include "RaceLayout.h"
#include "checks/races/DataUses.h"

#include <array>

namespace ompxray::races {

/// What an access in the program does, in words that outlive its image.
RacingAccess describeSite(const layout::RaceSite &Site);

/// The most runs of bytes that are kept for all threads of a kernel.
inline constexpr std::size_t MaxRunsOfKernel = 1 << 18;

/// One thread's accesses, with neighbours joined. It forgets those that do not
/// fit.
class Touches {
public:
  static constexpr std::size_t Limit = 16384;

  struct Run {
    const layout::RaceSite *Site;
    AddressRange Bytes;
    /// What it stores, if that is a constant.
    std::uint64_t Value;
  };

  void start() {
    Runs.clear();
    Runs.reserve(Limit);
    IsPartial = false;
  }

  /// Site has its number. Bytes is inside Whole, and the run stays inside that.
  void add(const layout::RaceSite &Site, AddressRange Bytes, AddressRange Whole,
           std::uint64_t Value) {
    std::uint16_t &Index = Latest[Site.Number % Latest.size()];
    if (Run *Last = Index < Runs.size() ? &Runs[Index] : nullptr;
        Last && Last->Site == &Site && Bytes.Begin <= Last->Bytes.end() &&
        Last->Bytes.Begin <= Bytes.end() && Whole.contains(Last->Bytes)) {
      Last->Bytes = Last->Bytes.hull(Bytes);
    } else if (Runs.size() < Limit) {
      Index = Runs.size();
      Runs.push_back({&Site, Bytes, Value});
    } else {
      IsPartial = true;
    }
  }

  std::vector<Run> Runs;
  bool IsPartial = false;

private:
  std::array<std::uint16_t, 256> Latest{};
};

struct Footprint {
  struct Part {
    /// A mapping may be made anew at another device address, so its parts have
    /// their host addresses.
    AddressRange Bytes;
    std::shared_ptr<const Allocation> Holder;
    std::shared_ptr<const RacingAccess> How;
    /// Equal for two writes that store the same; empty if that is not known.
    std::optional<std::uint64_t> Value;
  };

  /// Target is inside Holder.
  void add(AddressRange Target, std::shared_ptr<const Allocation> Holder,
           std::shared_ptr<const RacingAccess> How,
           std::optional<std::uint64_t> Value);

  /// Call it after the last add().
  void sort();

  bool accesses() const { return IsUnknown || !Parts.empty(); }
  ConstructUses uses() const { return {Construct, Uses, HasFootprint}; }

  const Site *Construct = nullptr;
  std::vector<DataUse> Uses;
  /// Another piece of the construct's work will have its Parts.
  bool HasFootprint = false;
  std::vector<Part> Parts;
  /// The host data that a kernel maps itself. The runtime keeps the copies of
  /// an enter or an exit, which ChangesReferences, away from those.
  std::vector<AddressRange> Held;
  bool ChangesReferences = false;
  /// The construct has told others of its work, or heard of theirs, by atomics
  /// or locks.
  bool Releases = false, Acquires = false;
  /// Some of its accesses are missing, or all.
  bool IsPartial = false, IsUnknown = false;
};

/// One for each allocation on which the two conflict.
std::vector<ConstructRace> conflictsBetween(const Footprint &First,
                                            const Footprint &Second);

} // namespace ompxray::races
