#include "report/ReportFile.h"

#include "options/MpiJob.h"
#include "options/ReportPath.h"
#include "report/StandardError.h"
#include "support/SignalDelay.h"
#include "support/Text.h"

#include <algorithm>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ompxray {
namespace {

std::atomic<bool> IsEnding = false;
constexpr int PatienceInSeconds = 5;

/// Waits for a slow reader as the program itself would, but not for long once
/// the process wants to end or has a signal to handle.
bool becomesWritable(int Descriptor) {
  static std::atomic<int> StalledOn = -1;
  pollfd Wanted{Descriptor, POLLOUT, 0};
  for (int Tenths = StalledOn == Descriptor ? 10 * PatienceInSeconds : 0;
       poll(&Wanted, 1, 100) <= 0;)
    if ((IsEnding || SignalDelay::isHoldingSignal()) &&
        ++Tenths > 10 * PatienceInSeconds) {
      StalledOn = Descriptor;
      return false;
    }
  return true;
}

/// Goes on without the lock if its holder has stopped.
void lockForAWhile(int Descriptor) {
  for (int Left = PatienceInSeconds * 1000;
       Left > 0 && lockf(Descriptor, F_TLOCK, 0) != 0 &&
       (errno == EAGAIN || errno == EACCES);
       --Left)
    usleep(1000);
}

/// Returns the error number, or 0. A reader that has gone, or a limit on file
/// sizes, must not kill the program through a write of ours.
int writeAll(int Descriptor, std::string_view Text) {
  sigset_t Fatal, Before;
  sigemptyset(&Fatal);
  sigaddset(&Fatal, SIGPIPE);
  sigaddset(&Fatal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &Fatal, &Before);
  int Error = 0;
  struct stat Status{};
  const bool CanBlock =
      fstat(Descriptor, &Status) == 0 && !S_ISREG(Status.st_mode);
  while (!Text.empty() && !Error) {
    if (CanBlock && !becomesWritable(Descriptor)) {
      Error = ETIMEDOUT;
      break;
    }
    const ssize_t Written = ::write(
        Descriptor, Text.data(),
        CanBlock ? std::min<std::size_t>(Text.size(), PIPE_BUF) : Text.size());
    if (Written >= 0)
      Text.remove_prefix(Written);
    else if (errno != EINTR)
      Error = errno;
  }
  if (const timespec Now{}; Error == EPIPE || Error == EFBIG)
    sigtimedwait(&Fatal, nullptr, &Now);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return Error;
}

bool emptiesSoon(int Pipe) {
  constexpr int PatienceInMilliseconds = 2000;
  int Unread = 0;
  for (int Waited = 0; Waited < PatienceInMilliseconds &&
                       ioctl(Pipe, FIONREAD, &Unread) == 0 && Unread > 0;
       ++Waited)
    usleep(1000);
  return Unread == 0;
}

/// An MPI launcher passes on whatever one read of a rank's pipe gives it. So
/// each piece is whole lines that fit one read, and waits a while for an empty
/// pipe.
void writeInWholeLines(int Descriptor, std::string_view Text) {
  static std::atomic<bool> ReaderKeepsUp = true;
  struct stat Status{};
  const bool IsPipe =
      fstat(Descriptor, &Status) == 0 && S_ISFIFO(Status.st_mode);
  while (!Text.empty()) {
    const std::size_t LastEnd = Text.rfind('\n', PIPE_BUF - 1);
    const std::string_view Piece = Text.substr(
        0, LastEnd == std::string_view::npos ? LastEnd : LastEnd + 1);
    if (IsPipe && ReaderKeepsUp)
      ReaderKeepsUp = emptiesSoon(Descriptor);
    writeAll(Descriptor, Piece);
    Text.remove_prefix(Piece.size());
  }
}

/// N for /dev/fd/N and its like, which name whatever file has that number now.
std::optional<std::int64_t> descriptorNamedBy(std::string_view Path) {
  if (Path == "/dev/stdout" || Path == "/dev/stderr")
    return Path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
  for (const std::string_view Folder : {"/dev/fd/", "/proc/self/fd/"})
    if (Path.starts_with(Folder))
      return parseInteger(Path.substr(Folder.size()));
  return std::nullopt;
}

/// Under a lock, so that no rank empties what another has written meanwhile.
void emptyUnlessShared(int Descriptor, const std::string &Path) {
  lockForAWhile(Descriptor);
  if (!isInUseByOtherRanks(Path))
    std::ignore =
        ftruncate(Descriptor, 0); // It fails for a pipe or a terminal.
}

bool startedByLauncher(std::string_view Path) {
  const char *Started = secure_getenv(StartedReportsVariable);
  return Started && std::ranges::count(split(Started, '\n'), Path) != 0;
}

} // namespace

ReportFile::ReportFile(const std::filesystem::path &Pattern) {
  std::error_code Ignored;
  this->Pattern = absolute(Pattern, Ignored);
}

bool ReportFile::isStillTheSameFile() {
  const auto Descriptor = descriptorNamedBy(Path);
  if (!Descriptor || Descriptor == STDERR_FILENO)
    return !Descriptor || hasStderr();
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0)
    return false;
  if (!Identity)
    Identity = identityOf(Status);
  return Identity == identityOf(Status);
}

std::optional<std::string> ReportFile::write(std::string_view Text,
                                             Writer Put) {
  if (!inUse())
    return std::nullopt;
  // After a fork, %p names a new file.
  std::string Current = expandReportPath(Pattern);
  const bool IsNew = Current != Path && !startedByLauncher(Current);
  Path = std::move(Current);

  // O_NONBLOCK only for the open, which would wait for a FIFO's reader.
  const bool IsSame = isStillTheSameFile();
  const int Descriptor =
      IsSame ? open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK,
                    0666)
             : -1;
  int Error = IsSame ? errno : EBADF;
  if (Descriptor >= 0) {
    if (IsNew)
      emptyUnlessShared(Descriptor, Path);
    Error = Text.empty() ? 0 : Put(Descriptor, Text);
    close(Descriptor);
  }
  if (!Error)
    return std::nullopt;
  Pattern.clear();
  return fmt::format("cannot write {}: {}; findings go to stderr", Path,
                     std::strerror(Error));
}

std::optional<std::string> ReportFile::append(std::string_view Text) {
  return write(Text, [](int Descriptor, std::string_view Lines) {
    fcntl(Descriptor, F_SETFL, O_APPEND);
    return writeAll(Descriptor, Lines);
  });
}

std::optional<std::string> ReportFile::extendArray(std::string_view Elements) {
  return write(Elements, [](int Descriptor, std::string_view New) {
    constexpr std::string_view End = "\n]\n";
    lockForAWhile(Descriptor);
    const bool IsFirst = lseek(Descriptor, -std::ssize(End), SEEK_END) < 0;
    return writeAll(Descriptor,
                    fmt::format("{}\n{}{}", IsFirst ? '[' : ',', New, End));
  });
}

void writeToStderr(std::string_view Text) {
  if (!hasStderr())
    return;
  if (mpiRank())
    writeInWholeLines(STDERR_FILENO, Text);
  else
    writeAll(STDERR_FILENO, Text);
}

void limitWaitsForReaders() { IsEnding = true; }

} // namespace ompxray
