// Notices the end of the process, by exit() or by a call that runs no exit
// handler.
#include "frontends/libc/Exit.h"

#include "checks/access/Modules.h"
#include "frontends/cuda/Cuda.h"
#include "frontends/libc/Allocator.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "support/platform/Processor.h"

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ompxray {
namespace {

/// The process whose memory this is; the child of a vfork is another.
pid_t Owner = 0;
bool IsForked = false;
/// Set for the process that the launcher became, which answers for the run even
/// if it never starts our state.
const Options *OptionsOfRun = nullptr;

void noteWhatWasMissed(State &Run, std::optional<Skip> CudaMissed) {
  const Options &Chosen = Run.Chosen;
  if (CudaMissed) {
    CudaMissed->IsUnwanted = !Chosen.Native;
    Run.noteSkippedCheck(*CudaMissed);
  }
  const bool UsesNative = Run.SawNativeCode || CudaMissed;

  if (Run.SawOffloadCode) {
    if (!TheHostHeap.isOn())
      Run.noteSkippedCheck({whyHostObjectsAreOff()});
    if (Chosen.wasGiven("access") && Chosen.Access != AccessLevel::Off &&
        !access::hasRebuiltCode())
      Run.noteSkippedCheck({SkipReason::NotRebuilt});
  } else if (isLibraryLoaded("libomptarget")) {
    Run.noteSkippedCheck(
        {SkipReason::Bypassed, UsesNative ? "OpenMP" : "everything"});
  } else if (!UsesNative) {
    Run.noteSkippedCheck({SkipReason::NoOffloadCode});
  }
}

void summarizeRun(bool IsOrderly) {
  limitWaitsForReaders();
  const std::optional<Skip> CudaMissed = whyCudaWasMissed();
  if (!stateIfStarted() && !CudaMissed && !isLibraryLoaded("libgomp") &&
      !isLibraryLoaded("libomp.") && !isLibraryLoaded("libomptarget"))
    return;
  State &Run = state();
  noteWhatWasMissed(Run, CudaMissed);
  if (IsOrderly && Run.ownsMappings())
    publish(Exit{});
  Run.Report.summarize();
}

/// Takes no lock, so it holds even if the summary fails.
Ending endingOf(bool IsWholeRun) {
  const State *Run = stateIfStarted();
  return {Run ? Run->Chosen : *OptionsOfRun, Run ? Run->Report.news() : 0,
          IsWholeRun};
}

int statusAfterOwnNews(int Status) {
  return (Status & 0xff) == 0 && hasVerdict() && failsByItself(endingOf(false))
             ? endingOf(false).Chosen.ExitCode
             : Status;
}

int finalStatus(int Status, bool IsOrderly) {
  static std::atomic<pid_t> Finished = 0;
  if (Finished.exchange(Owner) != Owner) {
    runGuarded([IsOrderly] { summarizeRun(IsOrderly); });
    if (hasVerdict())
      runGuarded([&] { Status = exitStatusOf(endingOf(!IsForked), Status); });
  }
  return statusAfterOwnNews(Status);
}

void atExit(int Status, void *) {
  // glibc goes on with the remaining handlers, and uses the new status.
  if (const int Final = finalStatus(Status, true); Final != Status)
    std::exit(Final);
}

/// Ends the process with Status if the summary stalls, as it can when a signal
/// handler has interrupted the loader.
timer_t endSoonWith(int Status) {
  struct sigaction Ending{};
  Ending.sa_flags = SA_SIGINFO;
  Ending.sa_sigaction = [](int, siginfo_t *Info, void *) {
    OMPXRAY_REAL(_exit, void(int))(Info->si_value.sival_int);
  };
  sigaction(SIGRTMAX - 1, &Ending, nullptr);
  sigemptyset(&Ending.sa_mask);
  sigaddset(&Ending.sa_mask, SIGRTMAX - 1);
  pthread_sigmask(SIG_UNBLOCK, &Ending.sa_mask, nullptr);

  sigevent Event{};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGRTMAX - 1;
  Event.sigev_value.sival_int = Status;
  timer_t Timer{};
  timer_create(CLOCK_MONOTONIC, &Event, &Timer);
  const itimerspec Deadline{.it_interval = {}, .it_value = {8, 0}};
  timer_settime(Timer, 0, &Deadline, nullptr);
  return Timer;
}

/// Registered before main, so that it runs after every static destructor.
[[gnu::constructor]] void watchExit() {
  Owner = getpid();
  if (roleInRun() == RunRole::First)
    OptionsOfRun = new Options(optionsFromEnvironment());
  pthread_atfork(nullptr, nullptr, [] {
    Owner = getpid();
    IsForked = true;
  });
  on_exit(atExit, nullptr);
}

/// For a process that ends without its exit handlers, perhaps in a signal
/// handler or after vfork. Returns the status to end with, and takes seconds at
/// most.
int finishAbruptly(int Status) noexcept {
  if (isVforkChild() || !hasVerdict())
    return Status;
  const timer_t Deadline = endSoonWith(statusAfterOwnNews(Status));
  Status = finalStatus(Status, false);
  timer_delete(Deadline);
  return Status;
}

} // namespace

bool isVforkChild() { return Owner && getpid() != Owner; }

bool hasVerdict() { return stateIfStarted() || (OptionsOfRun && !IsForked); }

Ending finishBeforeExec() {
  if (State *Run = stateIfStarted(); Run && Run->Report.sawAnything())
    summarizeRun(false);
  return endingOf(false);
}

} // namespace ompxray

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

OMPXRAY_WRAPPER void _exit(int Status) {
  OMPXRAY_REAL(_exit, void(int))(ompxray::finishAbruptly(Status));
  __builtin_unreachable();
}

OMPXRAY_WRAPPER void _Exit(int Status) noexcept { _exit(Status); }

OMPXRAY_WRAPPER void quick_exit(int Status) noexcept {
  OMPXRAY_REAL(quick_exit, void(int))(ompxray::finishAbruptly(Status));
  __builtin_unreachable();
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// glibc ends the parent with status 0, and not through our wrapper. So a parent
// that must fail forks once more.
OMPXRAY_WRAPPER int daemon(int KeepsFolder, int KeepsFiles) noexcept {
  if (ompxray::statusAfterOwnNews(0) != 0 && fork() > 0)
    _exit(0);
  return OMPXRAY_REAL(daemon, int(int, int))(KeepsFolder, KeepsFiles);
}

// Some language runtimes end the process by its system call's number.
extern "C" [[gnu::used]] void *ompxrayResolve_syscall(long Number) {
  if (Number == SYS_exit_group)
    return reinterpret_cast<void *>(+[](long, int Status) { _exit(Status); });
  return OMPXRAY_REAL(syscall, void);
}
OMPXRAY_FORWARDER(syscall, ompxrayResolve_syscall);
