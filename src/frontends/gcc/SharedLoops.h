// Tells the race check of the loops that one thread runs for all gangs and
// threads of a kernel, as if each had run its share.
#pragma once

#include "GccHooks.h"
#include "checks/races/KernelThread.h"

namespace ompxray::gcc {

class SharedLoops {
public:
  /// Only the thread that has launched the kernel is followed.
  explicit SharedLoops(bool IsLauncher);
  ~SharedLoops();
  SharedLoops(const SharedLoops &) = delete;

  bool checksRaces() const { return Races != nullptr; }

  void begin(LoopLevel Level);
  void beginIteration() {
    if (!Races || Open.empty())
      return;
    Loop &Own = Open.back();
    IsRecording = true;
    if (Own.Level == LoopLevel::Lanes)
      Races->Innermost->beginLane();
    else if (Own.Level)
      Races->Innermost->beginIteration(Own.Iterations++);
  }
  void endIteration() { IsRecording &= Open.empty() || !Open.back().Level; }
  void end();
  /// For a lock, a flush, a task or a question. Object is a lock's address.
  void step(layout::RaceStep Step, Address Object);

  /// Last is as for ompxray_race_access.
  void access(layout::RaceSite &Site, Address Target, std::uint64_t Last) {
    if (IsRecording && Target - Site.QuietBegin >= Site.QuietSize)
      record(Site, Target, Last);
  }
  /// A scalar that the threads of a team share.
  void assign(AccessSite &Site, std::uint64_t Value);

private:
  struct Loop {
    /// Empty for one that cannot be shared where it runs, and counts as serial.
    std::optional<LoopLevel> Level;
    std::uint64_t Iterations = 0;
    /// The team's worker, if the loop has started threads.
    std::uint64_t Forker = 0;
    bool WasRecording = false;
  };

  std::uint64_t take(layout::RaceStep Step, std::uint64_t First = 0,
                     std::uint64_t Second = 0);
  void record(layout::RaceSite &Site, Address Target, std::uint64_t Last);
  bool isIn(LoopLevel Level) const {
    return std::ranges::count(Open, Level, &Loop::Level) != 0;
  }

  /// Null unless races are checked.
  races::KernelThread *Races = nullptr;
  std::uint64_t League = 0;
  std::vector<Loop> Open;
  /// Code outside iterations is left out: each gang runs it, and mostly to the
  /// same effect.
  bool IsRecording = false;
  /// Recording has paused inside GCC's lock for the atomic updates that the
  /// processor lacks.
  bool IsInAtomic = false;

  /// Memory of the team that stands in for its scalars, and what each word is.
  static constexpr std::size_t MaxScalars = 64;
  std::array<std::uint64_t, MaxScalars> Scalars{};
  std::array<layout::RaceLocal, MaxScalars> ScalarNames{};
};

} // namespace ompxray::gcc
