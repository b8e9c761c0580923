// Compares the work of constructs that OpenMP leaves unordered.
#pragma once

#include "checks/races/TaskOrder.h"
#include "findings/CheckContext.h"

namespace ompxray::races {

/// Taking a footprint is slow, so it is done only for so many launches of each
/// directive.
inline constexpr unsigned FollowedLaunches = 16;

/// Thread-safe.
class ConstructRaces {
public:
  explicit ConstructRaces(CheckContext &Ctx)
      : NamesGaps(Ctx.Chosen.Races == Choice::On), Ctx(Ctx) {}

  /// These follow the tasks even with races=off, for TaskSpawn::Unawaited.
  void spawn(const TaskSpawn &Event);
  void depend(const TaskDependences &Event);
  void synchronize(const TaskSynchronization &Event);

  /// Task, or null if its work is compared with no other.
  const void *ifCompared(const void *Task);
  /// Task is from ifCompared(), and has done Work or is about to.
  void compare(const void *Task, Footprint Work);

  /// Whether the summary lists what is not compared. Where only whole mappings
  /// are, it would add nothing.
  std::atomic<bool> NamesGaps;

private:
  void withOrder(auto Change);
  void report(ConstructRace Race);

  CheckContext &Ctx;
  Guarded<TaskOrder> Order;
  /// False spares most programs that lock.
  std::atomic<bool> HasTasks = false;
};

} // namespace ompxray::races
