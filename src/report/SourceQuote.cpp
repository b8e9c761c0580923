#include "report/SourceQuote.h"

#include "source/SourceFile.h"
#include "source/Suffixes.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

/// A directive or a lambda names its variables this soon, or they go unquoted.
constexpr unsigned LinesOfBody = 12;

/// The names of the first expression, outside subscripts, the innermost member
/// first.
Tokens namesIn(std::string_view Variable) {
  const Tokens All = tokensOf(Variable);
  Tokens Names;
  int Depth = 0;
  for (const std::string_view Token :
       std::span(All).first(endOfOperand(All, 0, ",")))
    if (Depth += depthChangeOf(Token); Depth == 0 && isName(Token))
      Names.insert(Names.begin(), Token);
  return Names;
}

/// Fortran's directives are comments, so all lines are split as C's.
std::size_t findName(std::string_view Line, std::string_view Name) {
  const Tokens All = tokensOf(Line);
  const auto Found = std::ranges::find(All, Name);
  return Found == All.end() ? std::string::npos : Found->data() - Line.data();
}

std::vector<std::string> quote(std::string_view Line, unsigned Number,
                               std::size_t Column, std::size_t Length) {
  constexpr std::size_t Context = 80;
  const std::size_t Start =
      std::max(Line.find_first_not_of(' '), Column - std::min(Column, Context));
  const auto Width = [](std::string_view Text) {
    return std::ranges::count_if(
        printable(Text), [](char Byte) { return (Byte & 0xc0) != 0x80; });
  };
  return {fmt::format("{:>5} | {}", Number,
                      Line.substr(Start, Column - Start + Context)),
          fmt::format("{:>5} | {:{}}{:~<{}}", "", "",
                      Width(Line.substr(Start, Column - Start)), '^',
                      Width(Line.substr(Column, Length)))};
}

} // namespace

std::vector<std::string> quoteSource(const Diagnostic &Found) {
  const auto Lambda = std::ranges::find(
      Found.Related, std::string_view("captured"), &RelatedPlace::Role);
  const bool IsCapture = Lambda != Found.Related.end() &&
                         Found.Kind != FindingKind::HostMemoryAccess;
  const Place &Where = IsCapture ? Lambda->Where : Found.Location;
  std::string Text = sourceLinesFrom(Where, LinesOfBody);
  std::erase(Text, '\r');
  std::ranges::replace(Text, '\t', ' ');
  std::vector<std::string_view> Lines = split(Text, '\n');
  if (Lines[0].find_first_not_of(' ') == std::string::npos)
    return {};
  if (!IsCapture && findName(lowercase(Lines[0]), "omp") == std::string::npos)
    Lines.resize(1);
  const bool IsFortran = isFortranFile(Where.File);
  for (unsigned Offset = 0; Offset < Lines.size(); ++Offset)
    for (const std::string_view Name : namesIn(Found.Variable))
      if (const std::size_t Column = findName(
              IsFortran ? lowercase(Lines[Offset]) : std::string(Lines[Offset]),
              Name);
          Column != std::string::npos)
        return quote(Lines[Offset], Where.Line + Offset, Column, Name.size());
  return quote(Lines[0], Where.Line, Lines[0].find_first_not_of(' '), 1);
}

} // namespace ompxray
