// The user's list of findings to leave out.
#pragma once

#include "model/Finding.h"

#include <filesystem>

namespace ompxray {

class Suppressions {
public:
  static constexpr std::size_t MaxFileSize = 16 << 20;

  // These add the good lines, and return a message for each bad one.
  std::vector<std::string> load(const std::filesystem::path &File);
  std::vector<std::string> parse(std::string_view Text);

  bool matches(const Finding &Found) const;

private:
  /// Patterns for fnmatch.
  struct Rule {
    std::optional<FindingKind> Kind;
    std::string Variable = "*";
    std::string Function = "*";
    std::string File = "*";
  };

  std::optional<std::string> parseLine(std::string_view Line);

  std::vector<Rule> Rules;
};

} // namespace ompxray
