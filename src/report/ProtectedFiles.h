// Keeps an output from replacing a file that the user needs, as it would when a
// path is forgotten after an option.
#pragma once

#include "options/Options.h"

#include <optional>
#include <span>
#include <string>

namespace ompxray {

enum class Output : std::uint8_t {
  /// The log, JSON or timeline of a run, which may replace those of another.
  OfRun,
  /// What ompxray-report makes of JSON reports.
  OfMerge,
};

/// A message that names the cause, if Path is a program, a source file or one
/// of Inputs, which are the other words of the command. Option is the one that
/// Path was given to.
std::optional<std::string> whyNotToReplace(std::string_view Option,
                                           const std::filesystem::path &Path,
                                           Output Kind,
                                           std::span<const std::string> Inputs);

/// Whether two outputs would land in one regular file.
bool isSameOutput(const std::filesystem::path &Left,
                  const std::filesystem::path &Right);

/// Clears each report path of a run that must not be written, and returns why.
std::vector<std::string> dropProtectedOutputs(Options &Chosen,
                                              std::vector<std::string> Command);

} // namespace ompxray
