#include "offline/proof/Shell.h"

#include "support/Subprocess.h"

#include <array>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace ompxray {
namespace {

volatile std::sig_atomic_t CaughtSignal = 0;

/// Its standard output and standard error go to the two descriptors.
pid_t spawn(std::vector<std::string> &Command, int Out, int Err) {
  posix_spawn_file_actions_t Redirect;
  posix_spawn_file_actions_init(&Redirect);
  posix_spawn_file_actions_addopen(&Redirect, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&Redirect, Out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Redirect, Err, STDERR_FILENO);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  pid_t Child = 0;
  const int Error =
      posix_spawn(&Child, Command[0].c_str(), &Redirect, &Attributes,
                  argumentsOf(Command).data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Redirect);
  if (Error)
    throw std::system_error(Error, std::generic_category(),
                            "cannot run " + Command[0]);
  return Child;
}

/// Returns whether anything has come within that time.
bool readSome(std::array<pollfd, 2> &Pipes, CommandResult &Into,
              int Milliseconds) {
  if (poll(Pipes.data(), Pipes.size(), Milliseconds) <= 0)
    return false;
  std::array<char, 1 << 16> Buffer{};
  for (pollfd &Pipe : Pipes) {
    if (!Pipe.revents)
      continue;
    if (const ssize_t Count = read(Pipe.fd, Buffer.data(), Buffer.size());
        Count > 0)
      (&Pipe == Pipes.data() ? Into.Out : Into.Err)
          .append(Buffer.data(), Count);
    else
      close(std::exchange(Pipe.fd, -1));
  }
  return true;
}

/// A launcher such as mpirun needs a moment to end its ranks.
void stop(pid_t Child) {
  constexpr int Tries = 100, Microseconds = 20'000;
  kill(-Child, SIGTERM);
  bool HasEnded = false;
  for (int Left = Tries; Left && kill(-Child, 0) == 0; --Left) {
    usleep(Microseconds);
    HasEnded = HasEnded || waitpid(Child, nullptr, WNOHANG) == Child;
  }
  kill(-Child, SIGKILL);
  if (!HasEnded)
    waitpid(Child, nullptr, 0);
}

} // namespace

void catchInterrupts() {
  // The last two would end the process when a reader or the disk gives out.
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ})
    if (std::signal(Signal,
                    [](int Number) {
                      if (Number != SIGPIPE && Number != SIGXFSZ)
                        CaughtSignal = Number;
                    }) == SIG_IGN &&
        Signal == SIGHUP)
      std::signal(Signal, SIG_IGN);
}

std::string CommandResult::phrase() const {
  switch (How) {
  case End::Exit:
    return fmt::format("exit status {}", Code);
  case End::Signal:
    return fmt::format("signal {}", Code);
  case End::TooMuchOutput:
    return fmt::format("over {} MiB of output", MaxOutput >> 20);
  case End::TimeLimit:
    break;
  }
  return fmt::format("no end within {:.0f} s", Seconds);
}

CommandResult runLimited(std::vector<std::string> Command,
                         std::optional<double> MaxSeconds,
                         const std::function<void(int)> &NoteGroup) {
  using End = CommandResult::End;
  // A shell adds this to the signal that has ended its command.
  constexpr int SignalBase = 128, PollMilliseconds = 10;
  if (CaughtSignal)
    throw Interrupted{CaughtSignal};
  std::array<int, 2> Out{}, Err{};
  if (pipe2(Out.data(), O_CLOEXEC) != 0 || pipe2(Err.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a pipe");
  const auto Start = std::chrono::steady_clock::now();
  const pid_t Child = spawn(Command, Out[1], Err[1]);
  NoteGroup(Child);
  close(Out[1]);
  close(Err[1]);
  std::array<pollfd, 2> Pipes{{{Out[0], POLLIN}, {Err[0], POLLIN}}};
  CommandResult Result;
  const auto IsTooMuch = [&Result] {
    return Result.Out.size() + Result.Err.size() > CommandResult::MaxOutput;
  };
  // A server that the command has started may keep the pipes open.
  for (int Status = 0;;) {
    readSome(Pipes, Result, PollMilliseconds);
    Result.Seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
            .count();
    if (waitpid(Child, &Status, WNOHANG) == Child) {
      while (!IsTooMuch() && readSome(Pipes, Result, 0)) {
      }
      Result.Code = WIFSIGNALED(Status) ? SignalBase + WTERMSIG(Status)
                                        : WEXITSTATUS(Status);
      if (Result.Code > SignalBase && Result.Code <= SignalBase + SIGSYS) {
        Result.How = End::Signal;
        Result.Code -= SignalBase;
      }
      break;
    }
    if (CaughtSignal || IsTooMuch() ||
        (MaxSeconds && Result.Seconds > *MaxSeconds)) {
      Result.How = IsTooMuch() ? End::TooMuchOutput : End::TimeLimit;
      stop(Child);
      break;
    }
  }
  NoteGroup(0);
  for (const pollfd &Pipe : Pipes)
    close(Pipe.fd);
  if (CaughtSignal)
    throw Interrupted{CaughtSignal};
  return Result;
}

} // namespace ompxray
