#include "report/SourceQuote.h"

#include "support/Text.h"
#include "symbols/SourceText.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

/// A directive or a lambda names its variables this soon, or they go unquoted.
constexpr unsigned LinesOfBody = 12;

/// Those of the first expression, outside subscripts, the innermost member
/// first.
std::vector<std::string> namesIn(std::string_view Variable) {
  std::vector<std::string> Names(1);
  int Depth = 0;
  for (const char Letter : Variable) {
    if (Depth == 0 && Letter == ',')
      break;
    Depth +=
        (Letter == '[' || Letter == '(') - (Letter == ']' || Letter == ')');
    if (Depth == 0 && isNameLetter(Letter))
      Names.front() += Letter;
    else
      Names.emplace(Names.begin());
  }
  std::erase(Names, "");
  return Names;
}

std::size_t findName(std::string_view Line, std::string_view Name) {
  const std::string Code =
      " " + std::string(Line.substr(0, Line.find("//"))) + " ";
  std::size_t At = Code.find(Name);
  while (At != std::string::npos &&
         (isNameLetter(Code[At - 1]) || isNameLetter(Code[At + Name.size()])))
    At = Code.find(Name, At + 1);
  return At == std::string::npos ? At : At - 1;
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
  std::vector<std::string> Lines = sourceLinesFrom(Where, LinesOfBody);
  if (Lines.empty() || Lines[0].empty())
    return {};
  if (!IsCapture && findName(lowercase(Lines[0]), "omp") == std::string::npos)
    Lines.resize(1);
  const bool IsFortran = isFortranFile(Where.File);
  for (unsigned Offset = 0; Offset < Lines.size(); ++Offset)
    for (const std::string &Name : namesIn(Found.Variable))
      if (const std::size_t Column = findName(
              IsFortran ? lowercase(Lines[Offset]) : Lines[Offset], Name);
          Column != std::string::npos)
        return quote(Lines[Offset], Where.Line + Offset, Column, Name.size());
  return quote(Lines[0], Where.Line, Lines[0].find_first_not_of(' '), 1);
}

} // namespace ompxray
