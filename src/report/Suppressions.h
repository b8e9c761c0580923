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

  /// Also notes each rule that does.
  bool matches(const Finding &Found);
  /// "line 3: " and the rule, for each that has matched nothing.
  std::vector<std::string> unused() const;

  /// A line that matches Found wherever in its function it moves to.
  static std::string ruleFor(const Finding &Found);

private:
  /// Patterns for fnmatch.
  struct Rule {
    std::optional<FindingKind> Kind;
    std::string Variable = "*";
    std::string Function = "*";
    std::string File = "*";
    /// As unused() gives it.
    std::string Origin;
    bool WasUsed = false;

    bool matches(const Finding &Found) const;
  };

  std::optional<std::string> parseLine(std::string_view Line, unsigned Number);

  std::vector<Rule> Rules;
};

} // namespace ompxray
