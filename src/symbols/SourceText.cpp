#include "symbols/SourceText.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ompxray {
namespace {

constexpr std::uintmax_t MaxSourceSize = 16 << 20;
constexpr std::size_t Nowhere = std::string_view::npos;

int nestingOf(char Letter) {
  return (Letter == '[' || Letter == '(') - (Letter == ']' || Letter == ')');
}

/// The start of the chain of names, such as a.b->c, that ends at End.
std::size_t startOfChain(std::string_view Line, std::size_t End) {
  while (End > 0)
    if (isNameLetter(Line[End - 1]) || Line[End - 1] == '.')
      --End;
    else if (Line.substr(0, End).ends_with("->"))
      End -= 2;
    else
      break;
  // What is before a leading "." or "->" is more than a name.
  return std::min(Line.find_first_not_of(".->", End), Line.size());
}

/// The last letter of the name that the operator at At assigns to.
std::size_t endOfAssignee(std::string_view Line, std::size_t At) {
  for (int Depth = 0; At-- > 0;) {
    Depth -= nestingOf(Line[At]);
    if (Depth == 0 && isNameLetter(Line[At]))
      return At;
    if (Depth < 0 ||
        (Depth == 0 && Line[At] != ' ' && nestingOf(Line[At]) == 0))
      break;
  }
  return Nowhere;
}

/// The comma or bracket that ends the argument or subscript which starts at At.
std::size_t endOfArgument(std::string_view Text, std::size_t At) {
  for (int Depth = 0; At < Text.size(); ++At)
    if (Depth += nestingOf(Text[At]);
        Depth < 0 || (Depth == 0 && Text[At] == ','))
      return At;
  return Nowhere;
}

} // namespace

std::vector<std::string> sourceLinesFrom(const Place &Where, unsigned Count) {
  std::error_code NotAFile;
  std::filesystem::path File = std::filesystem::path(Where.Folder) / Where.File;
  if (!exists(File, NotAFile))
    File = Where.File;
  if (!Where.Line || file_size(File, NotAFile) > MaxSourceSize)
    return {};
  std::ifstream Source(File);
  std::vector<std::string> Lines;
  std::string Line;
  for (unsigned Number = 1; Lines.size() < Count && std::getline(Source, Line);
       ++Number) {
    std::ranges::replace(Line, '\t', ' ');
    if (Number >= Where.Line)
      Lines.push_back(Line.substr(0, Line.find_last_not_of(" \r") + 1));
  }
  return Lines;
}

std::optional<WrittenAccess> accessIn(std::string_view Line, unsigned Column) {
  std::size_t At = Column - std::size_t{1};
  if (At >= Line.size())
    return std::nullopt;
  if (Line[At] == '*' && At + 1 < Line.size() && isNameLetter(Line[At + 1]))
    ++At;
  else if (!isNameLetter(Line[At]))
    At = Line.substr(At, 3).find('=') == Nowhere ? Nowhere
                                                 : endOfAssignee(Line, At);
  if (At == Nowhere)
    return std::nullopt;
  const std::size_t Begin = startOfChain(Line, At + 1);
  while (At < Line.size() && isNameLetter(Line[At]))
    ++At;
  std::string_view Name = Line.substr(Begin, At - Begin),
                   Rest = Line.substr(At);
  // In view.data()[i] and v.at(i), the object is the name.
  if (Rest.starts_with('(') && Name.find_last_of(".>") != Nowhere &&
      (Rest.starts_with("()") || Name.ends_with(".at"))) {
    Name = Name.substr(
        0, Name.find_last_not_of(".->", Name.find_last_of(".>")) + 1);
    Rest.remove_prefix(Rest.starts_with("()") ? 2 : 0);
  }
  // The member of an element, as in cells[i].mass, does not name the array.
  if (Name.empty() || std::isdigit(static_cast<unsigned char>(Name[0])) ||
      (Begin &&
       (Line[Begin - 1] == '.' || Line.substr(0, Begin).ends_with("::") ||
        Line.substr(0, Begin).ends_with("->"))))
    return std::nullopt;
  WrittenAccess Found{
      .Name = std::string(Name),
      .IsCalled =
          std::ranges::all_of(Name, isNameLetter) &&
          Name.size() == At - Begin &&
          Rest.substr(std::min(Rest.find_first_not_of(' '), Rest.size()))
              .starts_with('(')};
  if (const std::size_t End = !Rest.empty() && nestingOf(Rest[0]) > 0
                                  ? endOfArgument(Rest, 1)
                                  : Nowhere;
      End != Nowhere && Rest[End] != ',' &&
      Rest.substr(End + 1, 1).find_first_of("[(.") == Nowhere)
    Found.Brackets = {Rest[0], Rest[End]};
  return Found;
}

std::string argumentIn(std::string_view Text, std::string_view Function,
                       unsigned Position) {
  std::size_t At = Text.find('(', Text.find(Function));
  for (; Position && At != Nowhere && Text[At] != ')'; --Position)
    At = endOfArgument(Text, At + 1);
  const std::size_t End =
      At == Nowhere || Text[At] == ')' ? Nowhere : endOfArgument(Text, At + 1);
  if (End == Nowhere)
    return {};
  At = Text.find_first_not_of(' ', At + 1);
  return std::string(
      Text.substr(At, Text.find_last_not_of(' ', End - 1) + 1 - At));
}

std::string assigneeIn(std::string_view Line, std::string_view Function) {
  const std::size_t Call = Line.find(Function);
  const std::size_t Sign = Call == Nowhere ? Nowhere : Line.rfind('=', Call);
  const auto Written =
      Sign == Nowhere ? std::nullopt : accessIn(Line, Sign + 1);
  return Written ? Written->Name : "";
}

} // namespace ompxray
