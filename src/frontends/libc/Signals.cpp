// Wrappers for installing signal handlers. Each handler of a signal that ends
// or steers a job is called through ours, which honours SignalDelay.
#include "frontends/libc/Allocator.h"
#include "support/SignalDelay.h"
#include "support/platform/Linux.h"

#include <cerrno>
#include <csignal>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

using namespace ompxray;

namespace {

using Action = struct sigaction;
/// The kernel passes all three arguments to every handler.
using Handler = void (*)(int, siginfo_t *, void *);

struct ProgramsAction {
  Handler Call;
  int Flags;
};
constinit std::array<std::atomic<Handler>, 32> Handlers{};
constinit std::array<std::atomic<int>, 32> HandlerFlags{};

bool isDelayable(int Signal) {
  return Signal == SIGTERM || Signal == SIGINT || Signal == SIGHUP ||
         Signal == SIGQUIT || Signal == SIGUSR1 || Signal == SIGUSR2 ||
         Signal == SIGALRM || Signal == SIGXCPU;
}

int realSigaction(int Signal, const Action *New, Action *Old) {
  return OMPXRAY_REAL(sigaction, int(int, const Action *, Action *))(Signal,
                                                                     New, Old);
}

void onSignal(int Signal, siginfo_t *Info, void *Context) {
  if (!SignalDelay::isActive())
    return Handlers[Signal].load()(Signal, Info, Context);

  const int SavedError = errno;
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Signal);
  pthread_sigmask(SIG_BLOCK, &Only, nullptr);
  sigaddset(&static_cast<ucontext_t *>(Context)->uc_sigmask, Signal);
  if (Action Current; (HandlerFlags[Signal] & SA_RESETHAND) &&
                      realSigaction(Signal, nullptr, &Current) == 0) {
    Current.sa_sigaction = onSignal;
    realSigaction(Signal, &Current, nullptr);
  }
  // The handler must see the true sender, which raise() would replace.
  syscall(SYS_rt_tgsigqueueinfo, getpid(), threadId(), Signal, Info);
  SignalDelay::hold(Signal);
  errno = SavedError;
}

ProgramsAction programsActionFor(int Signal) {
  return {Handlers[Signal], HandlerFlags[Signal]};
}

/// Keeps a handler of the program's, and puts ours in its place. False for
/// anything else.
bool takeOver(int Signal, Action &New) {
  if (New.sa_handler == SIG_DFL || New.sa_handler == SIG_IGN)
    return false;
  if (New.sa_sigaction != onSignal) {
    Handlers[Signal] = New.sa_sigaction;
    HandlerFlags[Signal] = New.sa_flags;
  }
  New.sa_sigaction = onSignal;
  New.sa_flags |= SA_SIGINFO;
  return true;
}

void showAsInstalled(Action &Old, ProgramsAction Own) {
  if (Old.sa_sigaction != onSignal)
    return;
  Old.sa_sigaction = Own.Call;
  Old.sa_flags = (Old.sa_flags & ~SA_SIGINFO) | (Own.Flags & SA_SIGINFO);
}

/// The forms of signal() differ in their flags, so the real one chooses those.
sighandler_t installThrough(Routine Real, int Signal, sighandler_t New) {
  Action Old{};
  Old.sa_handler =
      realRoutine<sighandler_t(int, sighandler_t)>(Real)(Signal, New);
  if (!isDelayable(Signal) || Old.sa_handler == SIG_ERR)
    return Old.sa_handler;
  showAsInstalled(Old, programsActionFor(Signal));
  if (Action Current; realSigaction(Signal, nullptr, &Current) == 0 &&
                      takeOver(Signal, Current))
    realSigaction(Signal, &Current, nullptr);
  return Old.sa_handler;
}

} // namespace

OMPXRAY_WRAPPER int sigaction(int Signal, const Action *New,
                              Action *Old) noexcept {
  if (!isDelayable(Signal))
    return realSigaction(Signal, New, Old);
  const ProgramsAction Before = programsActionFor(Signal);
  Action Ours = New ? *New : Action{};
  const int Failed =
      realSigaction(Signal, New && takeOver(Signal, Ours) ? &Ours : New, Old);
  if (!Failed && Old)
    showAsInstalled(*Old, Before);
  return Failed;
}

#define OMPXRAY_SIGNAL(Name)                                                   \
  OMPXRAY_WRAPPER sighandler_t Name(int Signal, sighandler_t New) noexcept {   \
    return installThrough(Routine::Real##Name, Signal, New);                   \
  }
OMPXRAY_SIGNAL(signal)
// __sysv_signal() stands for signal() in a program that is compiled as strict
// C.
OMPXRAY_SIGNAL(__sysv_signal) // NOLINT(bugprone-reserved-identifier)
