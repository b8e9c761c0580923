#include "source/WrittenNames.h"

#include "source/Tokens.h"

#include <algorithm>

namespace ompxray {
namespace {

bool selectsMember(std::string_view Token) {
  return Token == "." || Token == "->";
}

/// The index of the name that the operator at Sign assigns to, or to whose
/// elements; the size of All if there is none.
std::size_t assigneeOf(TokenSpan All, std::size_t Sign) {
  while (Sign > 0 && Sign < All.size() && depthChangeOf(All[Sign - 1]) < 0)
    Sign = openingOf(All, Sign - 1);
  return Sign > 0 && Sign < All.size() && isName(All[Sign - 1]) ? Sign - 1
                                                                : All.size();
}

/// The index of the name that an access at the token At is about.
std::size_t accessedNameAt(TokenSpan All, std::size_t At) {
  constexpr std::size_t LongestOperator = 3;
  if (isName(All[At]))
    return At;
  if (All[At] == "*" && At + 1 < All.size() && isName(All[At + 1]) &&
      All[At + 1].begin() == All[At].end())
    return At + 1;
  const std::string_view Operator =
      textOf(All.subspan(At)).substr(0, LongestOperator);
  return Operator.find('=') == std::string_view::npos ? All.size()
                                                      : assigneeOf(All, At);
}

std::optional<WrittenAccess> accessAround(TokenSpan All, std::size_t Last) {
  if (Last >= All.size())
    return std::nullopt;
  std::size_t First = Last;
  while (First >= 2 && selectsMember(All[First - 1]) && isName(All[First - 2]))
    First -= 2;
  // The member of an element, as in cells[i].mass, does not name the array.
  if (First && (selectsMember(All[First - 1]) || All[First - 1] == "::"))
    return std::nullopt;
  TokenSpan Rest = All.subspan(Last + 1);
  const bool IsCalled = !Rest.empty() && Rest[0] == "(",
             HasNoArguments = IsCalled && Rest.size() > 1 && Rest[1] == ")";
  WrittenAccess Found{.IsCalled = IsCalled && First == Last};
  // In view.data()[i] and v.at(i), the object is the name.
  if (First != Last && (HasNoArguments || (IsCalled && All[Last] == "at"))) {
    Last -= 2;
    Rest = Rest.subspan(HasNoArguments ? 2 : 0);
  }
  Found.Name = textOf(All.subspan(First, Last + 1 - First));
  if (Rest.empty() || (Rest[0] != "[" && Rest[0] != "("))
    return Found;
  if (const std::size_t End = endOfOperand(Rest, 1, ",");
      End < Rest.size() && Rest[End] != "," &&
      (End + 1 == Rest.size() ||
       (Rest[End + 1] != "[" && Rest[End + 1] != "(" && Rest[End + 1] != ".")))
    Found.Brackets = {Rest[0][0], Rest[End][0]};
  return Found;
}

/// The index of the first token on Text's first line that starts with Function.
std::size_t callIn(std::string_view Text, TokenSpan All,
                   std::string_view Function) {
  const auto Found = std::ranges::find_if(
      All, [=](std::string_view Token) { return Token.starts_with(Function); });
  return Found != All.end() &&
                 static_cast<std::size_t>(Found->data() - Text.data()) <
                     Text.find('\n')
             ? Found - All.begin()
             : All.size();
}

} // namespace

std::optional<WrittenAccess> accessIn(std::string_view Line, unsigned Column) {
  const Tokens All = tokensOf(Line);
  const auto At = std::ranges::find_if(All, [=](std::string_view Token) {
    return Column - std::size_t{1} - (Token.data() - Line.data()) <
           Token.size();
  });
  return At == All.end()
             ? std::nullopt
             : accessAround(All, accessedNameAt(All, At - All.begin()));
}

std::string argumentIn(std::string_view Text, std::string_view Function,
                       unsigned Position) {
  const Tokens All = tokensOf(Text);
  std::size_t Before = callIn(Text, All, Function) + 1;
  if (Before >= All.size() || All[Before] != "(")
    return {};
  for (; Position; --Position)
    if (Before = endOfOperand(All, Before + 1, ",");
        Before == All.size() || All[Before] != ",")
      return {};
  const std::size_t End = endOfOperand(All, Before + 1, ",");
  return End == All.size()
             ? ""
             : onOneLine(std::span(All).subspan(Before + 1, End - Before - 1));
}

std::string variableSetAt(std::string_view Line, unsigned Column) {
  const Tokens All = tokensOf(Line);
  const std::size_t At = std::ranges::find(All, Line.data() + Column - 1,
                                           &std::string_view::data) -
                         All.begin();
  if (!At || At >= All.size())
    return {};
  // As in `std::vector<double> values(n)`.
  if (All[At - 1] == ">" && isName(All[At]))
    return std::string(All[At]);
  const std::size_t Sign =
      (All[At - 1] == ")" ? openingOf(All, At - 1) : At) - 1;
  const auto Written = Sign < At && All[Sign] == "="
                           ? accessAround(All, assigneeOf(All, Sign))
                           : std::nullopt;
  return Written ? Written->Name : "";
}

std::string assigneeIn(std::string_view Line, std::string_view Function) {
  const Tokens All = tokensOf(Line);
  std::size_t Sign = callIn(Line, All, Function);
  while (Sign < All.size() && All[Sign] != "=")
    --Sign;
  const auto Written = accessAround(All, assigneeOf(All, Sign));
  return Written ? Written->Name : "";
}

} // namespace ompxray
