// The order that nowait and async constructs ask for. We run each at once, and
// tell the checks of a task that might have run as late as its wait.
#pragma once

#include "frontends/libgomp/OpenConstruct.h"

namespace ompxray::gomp {

/// What a construct is ordered by, and whether it is deferred.
struct Ordering {
  bool IsDeferred = false;
  std::vector<Dependence> Dependences;
};

/// For OpenACC's async and wait clauses.
Ordering orderingOf(int Queue, std::span<const int> Awaited);
/// For OpenMP's flags, and its array of dependences, which may be null.
Ordering orderingOfTarget(unsigned Flags, void *const *Dependences);

/// The task of one construct. All of it runs inside runGuarded.
class ConstructTask {
public:
  /// On the thread that meets the construct. If that is not deferred, it only
  /// waits for what it depends on. The arrays must last until end().
  void create(Model Of, const Ordering &Order, const MapArrays &Arrays,
              bool RunsLater);
  /// On the thread that runs it.
  void begin();
  void end(const OpenConstruct &Open);

  /// The items that begin there are copied as if at once.
  std::vector<Address> Unordered;

private:
  /// Null unless the construct is deferred.
  const void *Task = nullptr;
  std::weak_ptr<const void> Unawaited;
  bool StagesUploads = false;
};

/// While one lives, its thread's work is compared with no task.
class UnorderedWork {
public:
  UnorderedWork();
  ~UnorderedWork();
  UnorderedWork(const UnorderedWork &) = delete;
};

/// False spares a wait all other work.
bool hasDeferredWork();

/// The calling thread has waited for the tasks that Order names, or has made a
/// later queue wait for them.
void noteWait(Model Of, const Ordering &Order);
void noteWaitForAll(Model Of);
/// All later work of Queue waits for all queues.
void noteWaitForAll(int Queue);

} // namespace ompxray::gomp
