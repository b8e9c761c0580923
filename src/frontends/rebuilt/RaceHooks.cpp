// The functions that the twins of a CPU image call.
#include "checks/races/KernelThread.h"
#include "frontends/rebuilt/HostAccess.h"
#include "support/platform/Processor.h"

using ompxray::races::KernelThread;

OMPXRAY_HOOK std::uint64_t ompxray_race_step(ompxray::layout::RaceStep Step,
                                             std::uint64_t First,
                                             std::uint64_t Second) {
  using namespace ompxray;
  using enum layout::RaceStep;
  KernelThread *Own = ThreadLocal<KernelThread>::peek();
  if (Step == Iteration || Step == Lane) {
    if (Own && Own->Innermost && Step == Lane)
      Own->Innermost->beginLane();
    else if (Own && Own->Innermost)
      Own->Innermost->beginIteration(First);
    return 0;
  }
  if (!Own && Step != TeamBegin)
    return 0;
  // The frame of the caller's next call will end here.
  const Address Frame = addressOf(OMPXRAY_CALLERS_STACK_POINTER);
  std::uint64_t Result = 0;
  const auto Take = [&] {
    Result = ThreadLocal<KernelThread>::get().step(Step, First, Second, Frame);
  };
  // The others need little stack, and each of a GPU's threads takes several.
  if (Step == Call) {
    runGuarded(Take);
    return Result;
  }
  const SignalDelay Delay;
  try {
    Take();
  } catch (const std::exception &Failure) {
    noteOwnFailure(Failure);
  }
  return Result;
}

OMPXRAY_HOOK void ompxray_race_access(ompxray::layout::RaceSite *Site,
                                      const void *Target, std::uint64_t Last) {
  using namespace ompxray;
  // A long function leaves this test to us.
  if (addressOf(Target) -
          std::atomic_ref(Site->QuietBegin).load(std::memory_order_relaxed) <
      std::atomic_ref(Site->QuietSize).load(std::memory_order_relaxed))
    return;
  KernelThread *Own = ThreadLocal<KernelThread>::peek();
  if (!Own || !Own->Innermost)
    return;
  try {
    Own->Accesses.access(*Own->Innermost, *Site, addressOf(Target), Last);
  } catch (const std::exception &Failure) {
    noteOwnFailure(Failure);
  }
}
