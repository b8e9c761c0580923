// A destination for reports that survives forks, crashes and closed files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ompxray {

/// Set by the launcher to the files that it has emptied, a line each, so that
/// all the processes of one run add to them.
inline constexpr const char *StartedReportsVariable = "OMPXRAY_STARTED_REPORTS";

/// Holds no descriptor between writes: the program may close any of them and
/// open its own data under the same number. Not synchronized.
class ReportFile {
public:
  /// An empty pattern gives a file that is not in use.
  explicit ReportFile(const std::filesystem::path &Pattern);

  bool inUse() const { return !Pattern.empty(); }

  /// This process's path, once started.
  const std::string &path() const { return Path; }

  // The functions below return a message that names the cause of a failure,
  // after which the file is no longer in use.

  /// Creates or empties the file, unless this run has done so already.
  std::optional<std::string> start() { return append({}); }
  /// One unbuffered write, so that lines of several processes stay whole.
  std::optional<std::string> append(std::string_view Text);
  /// For a file that is one JSON array, and is valid after each call.
  std::optional<std::string> extendArray(std::string_view Elements);

private:
  /// Returns the error number, or 0.
  using Writer = int (*)(int Descriptor, std::string_view Text);
  std::optional<std::string> write(std::string_view Text, Writer Put);
  /// False if the path names a descriptor that the program has since reused.
  bool isStillTheSameFile();

  std::string Pattern;
  std::string Path;
  /// Of the file that such a descriptor had at first, or 0.
  std::uint64_t Identity = 0;
};

/// Unbuffered. It writes nothing once the program has closed its stderr, or the
/// reader has gone.
void writeToStderr(std::string_view Text);

/// The process is ending: a write gives up on a reader that has stalled.
void limitWaitsForReaders();

} // namespace ompxray
