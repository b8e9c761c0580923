// Runs the user's commands, for a limited time and in a way that can be
// interrupted.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ompxray {

/// Thrown by runLimited(), once the command has been stopped.
struct Interrupted {
  int Signal;
};

/// From now on, the signals that ask a process to end only interrupt commands.
void catchInterrupts();

struct CommandResult {
  enum class End : std::uint8_t { Exit, Signal, TooMuchOutput, TimeLimit };

  static constexpr std::size_t MaxOutput = 64 << 20;

  bool succeeded() const { return How == End::Exit && Code == 0; }
  /// Such as "exit status 1".
  std::string phrase() const;

  End How = End::Exit;
  /// The status or the signal.
  int Code = 0;
  std::string Out, Err;
  double Seconds = 0;
};

/// Command[0] is a path. It reads nothing, and has a process group of its own,
/// which NoteGroup is told of, and then of 0.
CommandResult runLimited(std::vector<std::string> Command,
                         std::optional<double> MaxSeconds,
                         const std::function<void(int)> &NoteGroup);

} // namespace ompxray
