#include "offline/outline/FortranDirective.h"

#include "offline/outline/DirectiveText.h"
#include "support/Text.h"

#include <algorithm>

namespace ompxray {
namespace {

constexpr std::size_t SentinelSize = 5;

/// The words of a directive's lines, without sentinels and continuation marks.
/// Empty if there is none on that line, or if its last line is missing.
Tokens wordsOfDirective(const SourceFile &File, unsigned First) {
  Tokens All;
  for (unsigned Line = First; File.line(Line).Begin < File.Text.size();
       ++Line) {
    const std::string_view Rest =
        File.textOf(File.line(Line)).substr(File.indentationOf(Line).size());
    if (!hasSentinel(File, Line)) {
      if (Line == First || (!Rest.empty() && Rest[0] != '!'))
        break;
      continue;
    }
    const Tokens Words = tokensOf(Rest.substr(SentinelSize), true);
    std::ranges::remove_copy(Words, std::back_inserter(All), "&");
    if (Words.empty() || Words.back() != "&")
      return All;
  }
  return {};
}

} // namespace

std::string_view sentinelOn(const SourceFile &File, unsigned Line) {
  const std::string Start =
      lowercase(File.textOf(File.line(Line))
                    .substr(File.indentationOf(Line).size(), SentinelSize));
  return Start == "!$omp" ? "!$omp" : Start == "!$acc" ? "!$acc" : "";
}

bool hasSentinel(const SourceFile &File, unsigned Line) {
  return sentinelOn(File, Line) == (File.IsOpenAcc ? "!$acc" : "!$omp");
}

std::optional<Directive> readFortranDirective(const SourceFile &File,
                                              unsigned Line) {
  Directive Found{
      .Where = {File.line(Line).Begin + File.indentationOf(Line).size()},
      .IsFortran = true,
      .IsOpenAcc = File.IsOpenAcc};
  if (!readDirective(wordsOfDirective(File, Line), File.Text, 0, Found))
    return std::nullopt;
  Found.InLastLine = Found.Where.End;
  return Found;
}

} // namespace ompxray
