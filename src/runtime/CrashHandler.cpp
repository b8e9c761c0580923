#include "runtime/CrashHandler.h"

#include "runtime/SignalStack.h"
#include "runtime/State.h"

#include <csignal>
#include <ctime>
#include <unistd.h>

namespace ompxray {
namespace {

constexpr std::array FatalSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

constexpr int PatienceInSeconds = 5;

std::array<struct sigaction, NSIG> Previous;

bool hasOwnHandler(int Signal) {
  const auto Handler = Previous[Signal].sa_handler;
  return Handler != SIG_DFL && Handler != SIG_IGN;
}

/// Writing a report is not signal-safe: the crash may have left malloc or one
/// of our locks held. Should that stall us, this sends the signal again.
class Watchdog {
public:
  explicit Watchdog(int Signal) {
    sigevent Event{};
    Event.sigev_notify = SIGEV_SIGNAL;
    Event.sigev_signo = Signal;
    timer_create(CLOCK_MONOTONIC, &Event, &Timer);
    const itimerspec Deadline{.it_interval = {},
                              .it_value = {PatienceInSeconds, 0}};
    timer_settime(Timer, 0, &Deadline, nullptr);
    sigset_t Only;
    sigemptyset(&Only);
    sigaddset(&Only, Signal);
    pthread_sigmask(SIG_UNBLOCK, &Only, &Mask);
  }
  ~Watchdog() {
    timer_delete(Timer);
    pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
  }

private:
  timer_t Timer{};
  sigset_t Mask{};
};

/// In the program's own code; the runtime's faults are blamed on their
/// construct.
bool faultsOnGpuMemory(int Signal, const siginfo_t &Info) {
  return Signal == SIGSEGV && Info.si_code > 0 && !HoldsOwnLock &&
         !isInsideOpenMp() &&
         state().Tables.lock()->gpuHolding(addressOf(Info.si_addr));
}

void reportCrash(int Signal, const siginfo_t &Info, const ucontext_t &Context) {
  const Watchdog Timeout(Signal);
  const Fault What{Signal, Info.si_code > 0 ? addressOf(Info.si_addr) : 0,
                   static_cast<Address>(Context.uc_mcontext.gregs[REG_RIP])};
  if (faultsOnGpuMemory(Signal, Info)) {
    constexpr greg_t WriteBit = 2;
    publish(
        HostFault{What, (Context.uc_mcontext.gregs[REG_ERR] & WriteBit) != 0});
    if (!hasOwnHandler(Signal))
      state().Report.summarize();
    return;
  }
  std::optional<Construct> Blamed = constructToBlame();
  if (!Blamed)
    return;
  // A finding that foretold an abort explains nothing once the kernel has
  // started.
  Blamed->Found.CrashIsExplained &= !Blamed->KernelStarted;
  publish(Crash{*Blamed,
                {Signal, What.Accessed, What.Code, Blamed->KernelStarted,
                 Blamed->IsEarlierLaunch}});
  if (!hasOwnHandler(Signal))
    state().Report.summarize();
}

/// A kernel's threads fault together. The first reports, and the others wait,
/// since they would end the process.
void reportOrWait(int Signal, const siginfo_t &Info,
                  const ucontext_t &Context) {
  static std::atomic<pid_t> Reporting = 0;
  if (pid_t First = 0; Reporting.compare_exchange_strong(First, gettid())) {
    runOffSignalStack(
        [&] { runGuarded([&] { reportCrash(Signal, Info, Context); }); });
    Reporting = 0;
  } else if (First != gettid() && Info.si_code != SI_TIMER) {
    for (int Left = PatienceInSeconds * 1000; Left > 0 && Reporting == First;
         --Left)
      usleep(1000);
  }
}

void forward(int Signal, siginfo_t *Info, void *Context) {
  const struct sigaction &Action = Previous[Signal];
  if (hasOwnHandler(Signal)) {
    if (Action.sa_flags & SA_SIGINFO)
      Action.sa_sigaction(Signal, Info, Context);
    else
      Action.sa_handler(Signal);
    return;
  }
  sigaction(Signal, &Action, nullptr);
  // A fault happens again when we return, with its true context for the core.
  if (Info->si_code <= 0)
    raise(Signal);
}

void onFatalSignal(int Signal, siginfo_t *Info, void *Context) {
  // Garbage collectors and paging schemes protect pages on purpose, and their
  // handlers resume the program.
  const bool Routine = Signal == SIGSEGV && Info->si_code == SEGV_ACCERR &&
                       hasOwnHandler(Signal);
  if ((!Routine && mayExplainSignal()) || faultsOnGpuMemory(Signal, *Info))
    reportOrWait(Signal, *Info, *static_cast<ucontext_t *>(Context));
  SignalDelay::lifted([&] { forward(Signal, Info, Context); });
}

} // namespace

void installCrashHandler() {
  [[maybe_unused]] static const bool Installed = [] {
    for (const int Signal : FatalSignals) {
      sigaction(Signal, nullptr, &Previous[Signal]);
      // The program's flags and mask, since its handler runs inside ours.
      struct sigaction Ours = Previous[Signal];
      Ours.sa_sigaction = onFatalSignal;
      Ours.sa_flags |= SA_SIGINFO;
      sigaction(Signal, &Ours, nullptr);
    }
    return true;
  }();
}

} // namespace ompxray
