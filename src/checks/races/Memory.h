// What all checked kernels share: the device's allocations with their shadows,
// and the tables that records refer to.
#pragma once

#include "RaceLayout.h"
#include "checks/races/Segments.h"
#include "checks/races/Shadow.h"
#include "checks/races/Spill.h"
#include "model/Allocation.h"
#include "support/Guarded.h"
#include "support/RangeMap.h"

namespace ompxray::races {

struct Region {
  Allocation Alloc;
  /// False for a piece of the host's memory whose objects are not known.
  bool IsWhole = true;
  /// Made when a kernel first touches it.
  std::unique_ptr<Shadow> State;
  /// The KernelRun::Identity of the last launch that wrote to it.
  mutable std::atomic<std::uint64_t> LastWriter = 0;
};

/// Thread-safe.
class Memory {
public:
  /// The bytes of data that can have a shadow at one time.
  static constexpr std::uint64_t Limit = std::uint64_t{4} << 30;

  void add(const Allocation &New);
  /// Does nothing if it overlaps a region.
  void addIfFree(const Allocation &New, bool IsWhole);
  /// A region that has the same range stays, with its shadow.
  void addOrRename(const Allocation &New);
  void remove(AddressRange Target);
  void removeDevice(int Number);

  struct Found {
    /// The region's, or else the gap around the address.
    AddressRange Range;
    /// The region's State is null once Limit is exceeded.
    std::shared_ptr<const Region> In;
  };
  Found find(Address Target);

  /// Returns a number for the kernel, or 0 if there is none left. Call
  /// endKernel in either case.
  std::uint32_t beginKernel();
  void endKernel();
  /// Changes when numbers are used anew, which spoils all older records.
  unsigned generation() const { return Generation; }

  /// Gives it a number. False if there is none left.
  bool number(layout::RaceSite &Site);
  const layout::RaceSite &site(unsigned Number) const {
    return *Tables->Sites[Number];
  }
  Segments &segments() { return Tables->Strands; }
  Spill &spill() { return Tables->Extra; }

private:
  struct Regions {
    RangeMap<std::shared_ptr<Region>> ByTarget;
    std::uint64_t Shadowed = 0;
    unsigned RunningKernels = 0, Sites = 0;

    void forget(const Region &Gone) {
      assert(!Gone.State || Shadowed >= Gone.State->Size);
      Shadowed -= Gone.State ? Gone.State->Size : 0;
    }
  };
  struct Fixed {
    Segments Strands;
    Spill Extra;
    std::array<std::atomic<const layout::RaceSite *>,
               1U << ShadowWord::SiteBits>
        Sites;
  };

  Guarded<Regions> All;
  decltype(allocateZeros<Fixed>(0)) Tables;
  std::atomic<unsigned> Generation = 0;
};

} // namespace ompxray::races
