#include "fixes/Tokens.h"

#include "support/Text.h"
#include "symbols/SourceText.h"
#include <algorithm>

namespace ompxray {

std::vector<std::string_view> tokensOf(std::string_view Text) {
  std::vector<std::string_view> Tokens;
  for (std::size_t At = 0; (At = Text.find_first_not_of(" \t\r\n", At)) !=
                           std::string_view::npos;) {
    const std::string_view Rest = Text.substr(At);
    std::size_t Length =
        std::ranges::find_if_not(Rest, isNameLetter) - Rest.begin();
    if (!Length)
      Length = Rest.starts_with("->") || Rest.starts_with("::") ? 2 : 1;
    Tokens.push_back(Rest.substr(0, Length));
    At += Length;
  }
  return Tokens;
}

bool isName(std::string_view Token) {
  return !Token.empty() && isNameLetter(Token[0]) &&
         !std::isdigit(static_cast<unsigned char>(Token[0]));
}

int depthChangeOf(std::string_view Token) {
  return (Token == "(" || Token == "[" || Token == "{") -
         (Token == ")" || Token == "]" || Token == "}");
}

std::string normalized(std::string_view Text, bool IsFortran) {
  std::string Joined;
  for (const std::string_view Token : tokensOf(Text))
    if (Token == "->" && Joined == "this")
      Joined.clear();
    else
      Joined += Token;
  return IsFortran ? lowercase(Joined) : Joined;
}

std::vector<std::string_view> pathsIn(std::string_view Text) {
  std::vector<std::string_view> Paths;
  std::string_view Last, Owner;
  for (const std::string_view Token : tokensOf(Text)) {
    const bool IsMember = (Last == "." || Last == "->") && Owner != "this";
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
