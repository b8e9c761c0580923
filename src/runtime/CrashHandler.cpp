#include "runtime/CrashHandler.h"

#include "runtime/CrashReport.h"
#include "runtime/RiskyStep.h"
#include "runtime/State.h"
#include "support/platform/Linux.h"
#include "support/platform/Processor.h"

#include <csignal>
#include <unistd.h>

namespace ompxray {
namespace {

constexpr std::array FatalSignals{SIGSEGV, SIGBUS,  SIGILL,
                                  SIGFPE,  SIGABRT, TrapSignal};

std::array<struct sigaction, NSIG> Previous;

bool hasOwnHandler(int Signal) {
  const auto Handler = Previous[Signal].sa_handler;
  return Handler != SIG_DFL && Handler != SIG_IGN;
}

/// Makes the thread fit to report a crash, whatever that has interrupted. The
/// thread must have left the program's alternate signal stack.
class CrashScope {
public:
  CrashScope() {
    // The kernel would put another signal's frame over the one that we have
    // left there.
    const stack_t None{.ss_flags = SS_DISABLE};
    sigaltstack(&None, &SignalStack);
    sigset_t Fatal;
    sigemptyset(&Fatal);
    for (const int Signal : FatalSignals)
      sigaddset(&Fatal, Signal);
    pthread_sigmask(SIG_UNBLOCK, &Fatal, &Mask);
    UseSpareHeap(BreaksLocks = true);
  }
  ~CrashScope() {
    UseSpareHeap(BreaksLocks = false);
    pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
    SignalStack.ss_flags &= ~SS_ONSTACK;
    sigaltstack(&SignalStack, nullptr);
  }
  CrashScope(const CrashScope &) = delete;

private:
  stack_t SignalStack{.ss_flags = SS_DISABLE};
  sigset_t Mask{};
};

/// A kernel's threads fault together. The first reports, and the others wait,
/// since they would end the process.
void reportOrWait(const FatalSignal &Signal) {
  constexpr int LongestReportInMilliseconds = 4 * SecondsForRiskyStep * 1000;
  static std::atomic<long> Reporting = 0;
  const long Thread = threadId();
  if (long First = 0; Reporting.compare_exchange_strong(First, Thread)) {
    runGuarded([&Signal] {
      const CrashScope Scope;
      reportCrash(Signal);
    });
    Reporting = 0;
  } else if (First != Thread) {
    for (int Left = LongestReportInMilliseconds; Left > 0 && Reporting == First;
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
  abandonRiskyStep();
  if (const FatalSignal Fatal{Signal, *Info,
                              *static_cast<ucontext_t *>(Context),
                              SignalDelay::isActive(), hasOwnHandler(Signal)};
      isWorthReporting(Fatal))
    reportOrWait(Fatal);
  SignalDelay::lifted([&] { forward(Signal, Info, Context); });
}

} // namespace

void installCrashHandler() {
  [[maybe_unused]] static const bool Installed = [] {
    for (const int Signal : FatalSignals) {
      struct sigaction Ours{};
      sigaction(Signal, nullptr, &Ours);
      if (Ours.sa_sigaction == onFatalSignal)
        continue;
      Previous[Signal] = Ours;
      // The program's flags and mask, since its handler runs inside ours.
      Ours.sa_sigaction = onFatalSignal;
      Ours.sa_flags |= SA_SIGINFO;
      sigaction(Signal, &Ours, nullptr);
    }
    return true;
  }();
}

} // namespace ompxray
