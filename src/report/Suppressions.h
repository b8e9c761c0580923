// The user's list of findings to leave out.
#pragma once

#include "explain/Diagnostic.h"

#include <filesystem>
#include <map>
#include <set>

namespace ompxray {

class Suppressions {
public:
  static constexpr std::size_t MaxFileSize = 16 << 20;

  // Both functions add the good lines, and return a message for each bad one.
  std::vector<std::string> load(const std::filesystem::path &File);
  std::vector<std::string> parse(std::string_view Text);
  /// The rules of share/ompxray/default.supp.
  static Suppressions defaults();

  /// Also notes each rule that does.
  bool matches(const Diagnostic &Found);
  /// "line 3: " and the rule, for each that has matched nothing.
  std::vector<std::string> unused() const;
  /// The numbers of their lines.
  std::set<unsigned> unusedLines() const;
  /// A file whose lines end in carriage returns alone is read too.
  static char lineEndOf(std::string_view Text);

  /// A line that matches Found wherever in its function it moves to, and for
  /// any element, with the sources or without them. A rule whose data has no
  /// name of its own in the binary is held to its line, or it would hide
  /// others.
  static std::string ruleFor(const Diagnostic &Found);

private:
  /// Patterns for fnmatch.
  struct Rule {
    std::optional<FindingKind> Kind;
    std::string Variable = "*";
    std::string Function = "*";
    std::string File = "*";
    /// 0 for any.
    unsigned Line = 0;
    /// As unused() gives it.
    std::string Origin;
    unsigned Number = 0;
    bool WasUsed = false;

    bool matches(const Diagnostic &Found) const;
  };

  std::optional<std::string> parseLine(std::string_view Line, unsigned Number);

  std::vector<Rule> Rules;
  /// A baseline can have many thousands of rules, so each is listed under a
  /// name that a finding must have to match it, or else under "".
  std::multimap<std::string, std::size_t> ByFunction, ByVariable;
};

} // namespace ompxray
