#include "verdict/StandIn.h"

#include "support/Text.h"

#include <cerrno>
#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ompxray {
namespace {

[[noreturn]] void dieOf(int Signal) {
  // A core of ours would replace the program's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(Signal, SIG_DFL);
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Signal);
  pthread_sigmask(SIG_UNBLOCK, &Only, nullptr);
  raise(Signal);
  _exit(128 + Signal);
}

/// The other end of a pipe must notice when the program closes its own.
void closeAllButStderr() {
  std::vector<int> Open;
  std::error_code Ignored;
  for (const auto &Entry :
       std::filesystem::directory_iterator("/proc/self/fd", Ignored))
    Open.push_back(parseInteger(Entry.path().filename().string()).value_or(-1));
  for (const int Descriptor : Open)
    if (Descriptor != STDERR_FILENO)
      close(Descriptor);
}

bool childHasItToo(const siginfo_t &Info, pid_t Child) {
  const bool IsFromTerminal =
      Info.si_code == SI_KERNEL &&
      (Info.si_signo == SIGINT || Info.si_signo == SIGQUIT ||
       Info.si_signo == SIGWINCH);
  return IsFromTerminal || (Info.si_code == SI_USER && Info.si_pid == Child);
}

/// Returns the child's status as waitpid() gives it.
int passSignalsUntilEnd(pid_t Child) {
  sigset_t Passed;
  sigfillset(&Passed);
  // A shell that stops a job waits for this process to stop.
  for (const int Signal : {SIGTSTP, SIGTTIN, SIGTTOU})
    sigdelset(&Passed, Signal);
  pthread_sigmask(SIG_SETMASK, &Passed, nullptr);
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0)
    if (siginfo_t Info; sigwaitinfo(&Passed, &Info) > 0 &&
                        Info.si_signo != SIGCHLD && !childHasItToo(Info, Child))
      kill(Child, Info.si_signo);
  return Status;
}

} // namespace

pid_t startChild(const std::function<void()> &Exec) {
  sigset_t All, ProgramsMask;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &ProgramsMask);
  // With SIGCHLD ignored, the child would leave no status.
  const struct sigaction Default{};
  struct sigaction ProgramsAction{};
  sigaction(SIGCHLD, &Default, &ProgramsAction);

  volatile int Failure = 0;
  // The child shares our memory until its exec, and so can leave its errno.
  const pid_t Child = vfork(); // NOLINT(bugprone-unsafe-functions)
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigaction(SIGCHLD, &ProgramsAction, nullptr);
    pthread_sigmask(SIG_SETMASK, &ProgramsMask, nullptr);
    Exec();
    Failure = errno;
    _exit(EXIT_FAILURE);
  }
  const int Error = Child < 0 ? errno : Failure;
  if (!Error)
    return Child;
  if (Child > 0)
    waitpid(Child, nullptr, 0);
  sigaction(SIGCHLD, &ProgramsAction, nullptr);
  pthread_sigmask(SIG_SETMASK, &ProgramsMask, nullptr);
  errno = Error;
  return -1;
}

void standInFor(pid_t Child, const Ending &Own) {
  closeAllButStderr();
  const int Status = passSignalsUntilEnd(Child);
  const int Final = exitStatusOf(
      Own, WIFSIGNALED(Status) ? EXIT_FAILURE : WEXITSTATUS(Status));
  if (WIFSIGNALED(Status))
    dieOf(WTERMSIG(Status));
  _exit(Final);
}

} // namespace ompxray
