#include "report/ReportFile.h"

#include "options/ReportPath.h"
#include "support/Text.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace ompxray {
namespace {

/// Returns the error number, or 0. A reader that has gone, or a limit on file
/// sizes, must not kill the program through a write of ours.
int writeAll(int Descriptor, std::string_view Text) {
  sigset_t Fatal, Before;
  sigemptyset(&Fatal);
  sigaddset(&Fatal, SIGPIPE);
  sigaddset(&Fatal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &Fatal, &Before);
  int Error = 0;
  while (!Text.empty() && !Error) {
    const ssize_t Written = write(Descriptor, Text.data(), Text.size());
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

/// Then its number goes to the first file that the program opens.
bool StartedWithoutStderr = false;
[[gnu::constructor]] void lookAtStderr() {
  StartedWithoutStderr = fcntl(STDERR_FILENO, F_GETFD) < 0;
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

std::optional<std::string> ReportFile::append(std::string_view Text) {
  if (!inUse())
    return std::nullopt;
  // After a fork, %p names a new file.
  std::string Current = expandReportPath(Pattern);
  const bool Fresh = Current != Path && !startedByLauncher(Current);
  Path = std::move(Current);
  // O_NONBLOCK only for the open, which would wait for a FIFO's reader.
  const int Descriptor =
      open(Path.c_str(),
           O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | (Fresh ? O_TRUNC : 0),
           0666);
  int Error = errno;
  if (Descriptor >= 0) {
    fcntl(Descriptor, F_SETFL, O_APPEND);
    Error = writeAll(Descriptor, Text);
    close(Descriptor);
  }
  if (!Error)
    return std::nullopt;
  Pattern.clear();
  return fmt::format("cannot write {}: {}; findings go to stderr", Path,
                     std::strerror(Error));
}

void writeToStderr(std::string_view Text) {
  if (!StartedWithoutStderr)
    writeAll(fileno(stderr), Text);
}

} // namespace ompxray
