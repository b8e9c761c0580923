// Which deferred target tasks OpenMP leaves unordered with later constructs.
// It compares only the children of one task, since the host's own locks and
// atomics may order any others.
#pragma once

#include "checks/races/Footprint.h"
#include "events/Events.h"

#include <deque>
#include <unordered_map>

namespace ompxray::races {

/// Not synchronized. A task is told by an opaque pointer.
class TaskOrder {
public:
  /// How many unawaited children of a task are kept, and how many pieces of
  /// work for each.
  static constexpr std::size_t Limit = 256;

  /// The work of a kernel, or a copy.
  using Piece = std::shared_ptr<const Footprint>;
  struct Pair {
    Piece First, Second;
    bool SecondIsDeferred;
  };

  void spawn(const TaskSpawn &Event);
  void depend(const TaskDependences &Event);
  void synchronize(const TaskSynchronization &Event);

  bool isEmpty() const { return Tasks.empty(); }
  /// Whether work that Task does now may be unordered with any other.
  bool mayRace(const void *Task) const;
  /// Whether deferred constructs are unawaited that Task's work is not compared
  /// with.
  bool leavesOut(const void *Task) const;
  /// Returns the pairs of New with unordered work. Each pair comes once.
  std::vector<Pair> add(const void *Task, const Piece &New);

  /// Something did not fit within the limit.
  bool HasForgotten = false;
  /// Work was left out since it comes after a detached task.
  bool HasFollowedEvent = false;

private:
  /// A task that its parent has not yet waited for.
  struct Child {
    bool IsTarget = false, HasEnded = false;
    std::size_t GroupDepth = 0;
    bool IsDetached = false;
    /// As TaskSpawn::Unawaited.
    std::shared_ptr<const void> Unawaited;
    std::vector<Dependence> Dependences;
    std::vector<Piece> Own;
    /// Until it ends: earlier target tasks that are unordered with it, and what
    /// later constructs have done.
    std::vector<std::shared_ptr<Child>> Peers;
    std::vector<std::pair<Piece, bool>> Later;
  };
  using ChildList = std::deque<std::shared_ptr<Child>>;
  struct Task {
    /// As its parent knows it; null if the parent has waited from the start.
    std::shared_ptr<Child> Self;
    const void *Parent = nullptr;
    ChildList Children;
    /// How many taskgroups have begun, and not ended, while it had children.
    std::size_t GroupDepth = 0;
    /// The task stands for a wait until its dependences are met.
    bool OnlyWaits = false;

    bool isDeferredTarget() const { return Self && Self->IsTarget; }
  };

  const Task *find(const void *Pointer) const;
  /// The nearest task whose children run beside the work of Pointer, which is
  /// itself or one that waits for it. May be null.
  const Task *generatorOf(const void *Pointer) const;
  /// Removes from Earlier all that a task with these dependences comes after,
  /// and returns those. Any work may have come before the event of a detached
  /// task, so then it takes all.
  ChildList takePredecessors(ChildList &Earlier,
                             std::span<const Dependence> Dependences);
  /// The parent may know that these have ended.
  static void noteAwaited(const ChildList &Children);
  void forgetIfIdle(const void *Pointer);

  std::unordered_map<const void *, Task> Tasks;
};

} // namespace ompxray::races
