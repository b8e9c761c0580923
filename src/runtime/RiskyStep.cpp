#include "runtime/RiskyStep.h"

#include "support/Guarded.h"
#include "support/platform/Linux.h"

#include <csetjmp>
#include <csignal>
#include <ctime>
#include <unistd.h>

namespace ompxray {
namespace {

[[gnu::tls_model(
    "initial-exec")]] constinit thread_local sigjmp_buf *volatile Recovery =
    nullptr;

/// Sends this thread a signal, unless it is destroyed in time.
class Watchdog {
public:
  explicit Watchdog(int Signal) {
    sigevent Event{};
    Event.sigev_notify = SIGEV_THREAD_ID;
    Event.sigev_signo = Signal;
    Event._sigev_un._tid = threadId();
    IsSet = timer_create(CLOCK_MONOTONIC, &Event, &Timer) == 0;
    const itimerspec Deadline{.it_interval = {},
                              .it_value = {SecondsForRiskyStep, 0}};
    if (IsSet)
      timer_settime(Timer, 0, &Deadline, nullptr);
  }
  ~Watchdog() {
    if (IsSet)
      timer_delete(Timer);
  }
  Watchdog(const Watchdog &) = delete;

private:
  timer_t Timer{};
  bool IsSet = false;
};

} // namespace

bool tryRiskyStep(int Signal, void (*Run)(void *), void *Data) {
  const bool HeldLock = HoldsOwnLock;
  const Watchdog Timeout(Signal);
  volatile bool HasFinished = false;
  sigjmp_buf Here;
  if (sigsetjmp(Here, 1) == 0) {
    Recovery = &Here;
    try {
      Run(Data);
      HasFinished = true;
    } catch (const std::exception &) {
      HasFinished = false;
    }
  }
  Recovery = nullptr;
  HoldsOwnLock = HeldLock;
  return HasFinished;
}

void abandonRiskyStep() {
  if (sigjmp_buf *Step = Recovery)
    siglongjmp(*Step, 1);
}

} // namespace ompxray
