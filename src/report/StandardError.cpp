#include "report/StandardError.h"

#include "support/Hash.h"

#include <atomic>
#include <unistd.h>

namespace ompxray {
namespace {

/// 0 if it is closed.
std::uint64_t fileAtStderr() {
  struct stat File{};
  return fstat(STDERR_FILENO, &File) == 0 ? identityOf(File) : 0;
}

std::uint64_t firstStderr() {
  static const std::uint64_t First = fileAtStderr();
  return First;
}

[[gnu::constructor]] void lookAtStderr() { firstStderr(); }

constinit std::atomic<std::uint64_t> RedirectedStderr = 0;

} // namespace

std::uint64_t identityOf(const struct stat &File) {
  return hashOf(File.st_dev, File.st_ino) | 1;
}

bool hasStderr() {
  const std::uint64_t File = fileAtStderr();
  return File && (File == firstStderr() || File == RedirectedStderr);
}

void noteStderrRedirected() { RedirectedStderr = fileAtStderr(); }

} // namespace ompxray
