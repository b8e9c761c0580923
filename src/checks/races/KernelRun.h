// One launch of a kernel whose races are checked, and what it has found.
#pragma once

#include "checks/SharedObjects.h"
#include "checks/races/Footprint.h"
#include "checks/races/Locks.h"
#include "checks/races/QuietInputs.h"
#include "findings/Skip.h"

#include <set>

namespace ompxray::races {

/// A variable or an allocation, as one thread sees it.
struct Window {
  AddressRange Range;
  /// The cell of Range's first word; null for memory that is not followed.
  Cell *Cells = nullptr;
  /// Null for a variable.
  const Region *Of = nullptr;
};

/// Thread-safe.
class KernelRun {
public:
  KernelRun(Memory &Shared, const Launch &L, bool WantsFootprint);
  ~KernelRun();
  KernelRun(const KernelRun &) = delete;

  /// For unified shared memory, before the kernel starts. The host's frames lie
  /// above StackTop.
  void followHostMemory(std::vector<SharedObject> Given, Address StackTop);

  /// The frames of the kernel's initial thread, before it starts its teams.
  void shareFrames(AddressRange Frames) { All.lock()->Frames = Frames; }

  /// Among the cells of a by-value scalar: not 0 once it has had a race.
  static constexpr unsigned ReportedCell = 2;

  /// For Site's access to Target.
  Window windowFor(const layout::RaceSite &Site, Address Target);

  /// Keeps one race for each variable: the first that is not harmless.
  void add(KernelRace Found);

  /// Notes what is not checked. Threads of a team may call it at once.
  void skip(SkipReason Reason, std::string Name = {});
  /// As skip(), and no access after it is judged.
  void giveUp(SkipReason Reason, std::string Name = {}) {
    HasGivenUp = true;
    skip(Reason, std::move(Name));
  }
  void addTouches(const Touches &OfThread);

  struct Results {
    std::vector<KernelRace> Races;
    std::set<Skip> Skips;
    Footprint Touched;
  };
  /// Once the kernel has ended.
  Results finish();

  Memory &Shared;
  const Launch &L;
  /// The run's segments have higher numbers. With 0, the run cannot be checked.
  const std::uint32_t Number;
  /// Differs between all runs.
  const std::uint64_t Identity;
  const bool WantsFootprint;
  QuietInputs Inputs{Identity};
  LockSet::Lists LockLists;
  std::atomic<bool> HasStarted = false, HasGivenUp = false;
  /// A conflict was put down to atomics, flushes or locks.
  std::atomic<bool> HasExcused = false;
  std::atomic<bool> Releases = false, Acquires = false;

private:
  struct Collected {
    std::set<std::shared_ptr<const Region>> Regions;
    std::map<std::string, std::array<Cell, ReportedCell + 1>> ByValue;
    std::map<std::size_t, KernelRace> Races;
    std::set<Skip> Skips;
    std::vector<Touches::Run> Runs;
    /// The host's variables, whose end nothing tells of.
    std::vector<AddressRange> Borrowed;
    /// The kernel's own memory that all teams can reach, with the shadows of
    /// those parts that are not mapped.
    AddressRange Frames, Statics;
    RangeMap<std::shared_ptr<Shadow>> Own;
    bool IsPartial = false;
  };

  Memory::Found addHostObject(Address Inside, AddressRange Gap);
  Window windowOfOwn(const layout::RaceSite &Site, Address Target,
                     AddressRange Gap);

  Guarded<Collected> All;
  /// The launching thread's frames, with unified shared memory.
  AddressRange HostStack;
  const AddressRange LaunchersStack;
};

} // namespace ompxray::races
