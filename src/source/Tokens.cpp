#include "source/Tokens.h"

#include "support/Text.h"

#include <algorithm>

namespace ompxray {
namespace {

/// The bytes of a UTF-8 sequence count as letters.
bool isNameLetter(unsigned char Letter) {
  return std::isalnum(Letter) || Letter == '_' || Letter >= 0x80;
}

/// 0 unless Text starts with a comment.
std::size_t lengthOfComment(std::string_view Text, bool IsFortran) {
  if (!IsFortran && Text.starts_with("/*"))
    return std::min(Text.find("*/", 2), Text.size() - 2) + 2;
  return Text.starts_with(IsFortran ? "!" : "//")
             ? std::min(Text.find('\n'), Text.size())
             : 0;
}

/// A quoted text that is not closed ends with its line.
std::size_t lengthOfQuoted(std::string_view Text, bool IsFortran) {
  std::size_t At = 1;
  while (At < Text.size() && Text[At] != Text[0] && Text[At] != '\n')
    At += !IsFortran && Text[At] == '\\' ? 2 : 1;
  return std::min(At + (At < Text.size() && Text[At] == Text[0]), Text.size());
}

std::size_t lengthOfToken(std::string_view Text, bool IsFortran) {
  if (Text[0] == '"' || Text[0] == '\'')
    return lengthOfQuoted(Text, IsFortran);
  // C++ separates digits by apostrophes.
  const bool IsNumber = std::isdigit(static_cast<unsigned char>(Text[0]));
  const std::size_t Word =
      std::ranges::find_if_not(Text,
                               [=](char Letter) {
                                 return isNameLetter(Letter) ||
                                        (IsNumber && !IsFortran &&
                                         Letter == '\'');
                               }) -
      Text.begin();
  return Word ? Word : Text.starts_with("->") || Text.starts_with("::") ? 2 : 1;
}

} // namespace

Tokens tokensOf(std::string_view Text, bool IsFortran) {
  Tokens All;
  for (std::size_t At = 0; (At = Text.find_first_not_of(" \t\r\n\\", At)) !=
                           std::string_view::npos;) {
    const std::string_view Rest = Text.substr(At);
    if (const std::size_t Comment = lengthOfComment(Rest, IsFortran))
      At += Comment;
    else
      At += All.emplace_back(Rest.substr(0, lengthOfToken(Rest, IsFortran)))
                .size();
  }
  return All;
}

bool isName(std::string_view Token) {
  return !Token.empty() && isNameLetter(Token[0]) &&
         !std::isdigit(static_cast<unsigned char>(Token[0]));
}

int depthChangeOf(std::string_view Token) {
  return (Token == "(" || Token == "[" || Token == "{") -
         (Token == ")" || Token == "]" || Token == "}");
}

std::size_t endOfOperand(TokenSpan All, std::size_t First,
                         std::string_view Separators) {
  for (int Depth = 0; First < All.size(); ++First)
    if (Depth += depthChangeOf(All[First]);
        Depth < 0 || (Depth == 0 && All[First].size() == 1 &&
                      Separators.find(All[First]) != std::string_view::npos))
      return First;
  return All.size();
}

std::size_t openingOf(TokenSpan All, std::size_t Closing) {
  for (int Depth = -1; Closing-- > 0;)
    if (Depth += depthChangeOf(All[Closing]); Depth == 0)
      return Closing;
  return All.size();
}

std::string_view textOf(TokenSpan Part) {
  return Part.empty()
             ? std::string_view()
             : std::string_view(Part.front().begin(), Part.back().end());
}

std::string onOneLine(TokenSpan Part) {
  std::string Line;
  for (std::size_t Next = 0; Next < Part.size(); ++Next)
    Line.append(Next && Part[Next - 1].end() != Part[Next].begin() ? " " : "")
        .append(Part[Next]);
  return Line;
}

std::string normalized(std::string_view Text, bool IsFortran) {
  std::string Joined;
  for (const std::string_view Token : tokensOf(Text, IsFortran))
    if (Token == "->" && Joined == "this")
      Joined.clear();
    else
      Joined += Token;
  return IsFortran ? lowercase(Joined) : Joined;
}

Tokens pathsIn(std::string_view Text, bool IsFortran) {
  Tokens Paths;
  std::string_view Last, Owner;
  for (const std::string_view Token : tokensOf(Text, IsFortran)) {
    const bool IsMember =
        IsFortran ? Last == "%"
                  : (Last == "." || Last == "->") && Owner != "this";
    if (isName(Token) && !IsMember && Token != "this")
      Paths.push_back(Token);
    else if (isName(Token) && !Paths.empty() &&
             Paths.back().end() == Owner.end())
      Paths.back() = {Paths.back().begin(), Token.end()};
    Owner = Last;
    Last = Token;
  }
  return Paths;
}

} // namespace ompxray
