// The functions that the twins of a CPU image call with races=on.
#include "checks/races/KernelThread.h"
#include "frontends/rebuilt/HostAccess.h"

using ompxray::races::KernelThread;

OMPXRAY_HOOK std::uint64_t ompxray_race_step(ompxray::layout::RaceStep Step,
                                             std::uint64_t First,
                                             std::uint64_t Second) {
  using namespace ompxray;
  using enum layout::RaceStep;
  KernelThread *Own = ThreadLocal<KernelThread>::peek();
  if (Step == Iteration) {
    if (Own && Own->Innermost)
      Own->Innermost->beginIteration(First);
    return 0;
  }
  if (!Own && !((Step == TeamBegin || Step == ThreadBegin) && First))
    return 0;
  // Where the return address is, and will be for the caller's next call.
  const Address Frame = addressOf(__builtin_frame_address(0)) + sizeof(Address);
  std::uint64_t Result = 0;
  runGuarded([&] {
    Result = ThreadLocal<KernelThread>::get().step(Step, First, Second, Frame);
  });
  return Result;
}

OMPXRAY_HOOK void ompxray_race_access(ompxray::layout::RaceSite *Site,
                                      const void *Target, std::uint64_t Last) {
  using namespace ompxray;
  KernelThread *Own = ThreadLocal<KernelThread>::peek();
  if (!Own || !Own->Innermost)
    return;
  try {
    Own->Accesses.access(*Own->Innermost, *Site, addressOf(Target), Last);
  } catch (const std::exception &Failure) {
    noteOwnFailure(Failure);
  }
}
