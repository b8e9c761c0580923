#include "report/StandardError.h"

#include "support/Hash.h"

#include <atomic>
#include <cstdlib>
#include <fmt/format.h>
#include <unistd.h>

namespace ompxray {
namespace {

/// 0 if it is closed.
std::uint64_t fileAtStderr() {
  struct stat File{};
  return fstat(STDERR_FILENO, &File) == 0 ? identityOf(File) : 0;
}

constexpr const char *DataFileVariable = "OMPXRAY_DATA_FILE";

std::uint64_t firstStderr() {
  static const std::uint64_t First = [] {
    const char *Data = std::getenv(DataFileVariable);
    const std::uint64_t File = fileAtStderr();
    return Data && std::strtoull(Data, nullptr, 16) == File ? 0 : File;
  }();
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

std::array<char, 48> dataFileVariable() {
  std::array<char, 48> Text{};
  if (const std::uint64_t File = fileAtStderr(); File && !hasStderr())
    fmt::format_to_n(Text.data(), Text.size() - 1, "{}={:x}", DataFileVariable,
                     File);
  return Text;
}

void noteStderrRedirected() { RedirectedStderr = fileAtStderr(); }

} // namespace ompxray
