#include "offline/analysis/Renaming.h"

#include "source/Tokens.h"

namespace ompxray {
namespace {

bool selectsMember(std::string_view Text, bool IsFortran) {
  return IsFortran ? Text.ends_with('%')
                   : Text.ends_with('.') || Text.ends_with("->");
}

std::string_view withoutBrackets(std::string_view Text) {
  const Tokens All = tokensOf(Text);
  return All.size() > 2 && All[0] == "(" &&
                 endOfOperand(All, 1) == All.size() - 1
             ? withoutBrackets(
                   textOf(TokenSpan(All).subspan(1, All.size() - 2)))
             : Text;
}

} // namespace

std::string asOperand(const std::string &Text, bool IsFortran) {
  const Tokens All = tokensOf(Text, IsFortran);
  return endOfOperand(All, 0, IsFortran ? "+-*/" : "+-*/%?&|<>") == All.size()
             ? Text
             : "(" + Text + ")";
}

Renaming::Renaming(const Call &Made, const SourcePoint &Callee)
    : IsFortran(Callee.isFortran()) {
  const FunctionOutline &Function = *Callee.Function;
  for (std::size_t Index = 0;
       Index < std::min(Made.Arguments.size(), Function.ParameterCount);
       ++Index) {
    const std::string &Parameter = Function.Locals[Index].Name;
    const std::string Given = normalized(Made.Arguments[Index].Text, IsFortran);
    if (Given.empty() || Parameter.empty())
      continue;
    if (Given.starts_with('&') && Given.ends_with("[0]"))
      add(Given.substr(1, Given.size() - 4), Parameter);
    else if (Given.starts_with('&'))
      add(Given.substr(1) + ".", Parameter + "->");
    else if (Given.starts_with('*'))
      add(Given.substr(1) + "->", Parameter + ".");
    add(Made.Arguments[Index].Text, Parameter);
  }
  for (const std::string &Member : Function.Members)
    if (!Callee.local(Member))
      add(Made.Object.Text + Member, Member);
}

void Renaming::add(std::string_view From, std::string_view To) {
  Pairs.emplace_back(From, To);
}

Renaming Renaming::reversed() const {
  Renaming Other(IsFortran);
  for (const auto &[From, To] : Pairs)
    Other.add(To, From);
  return Other;
}

std::optional<std::string>
Renaming::apply(const std::string &Text,
                const std::function<bool(std::string_view)> &Keeps) const {
  for (const auto &[From, To] : Pairs)
    if (normalized(withoutBrackets(From), IsFortran) ==
        normalized(withoutBrackets(Text), IsFortran))
      return std::string(withoutBrackets(To));
  std::string Renamed;
  std::string_view Rest = Text;
  for (const std::string_view Path : pathsIn(Text, IsFortran)) {
    const std::string Whole = normalized(Path, IsFortran);
    const std::pair<std::string, std::string> *Longest = nullptr;
    std::size_t Matched = 0;
    for (const auto &Pair : Pairs)
      if (const std::string From = normalized(Pair.first, IsFortran);
          From.size() > Matched && Whole.starts_with(From) &&
          (selectsMember(From, IsFortran) || Whole == From ||
           std::string_view(".-%").find(Whole[From.size()]) !=
               std::string_view::npos)) {
        Longest = &Pair;
        Matched = From.size();
      }
    if (!Longest && !Keeps(Path))
      return std::nullopt;
    std::string_view Before = Rest.substr(0, Path.data() - Rest.data());
    if (Longest && Before.ends_with("this->"))
      Before.remove_suffix(std::string_view("this->").size());
    Renamed.append(Before).append(
        Longest ? asOperand(Longest->second, IsFortran) + Whole.substr(Matched)
                : std::string(Path));
    Rest.remove_prefix(Path.end() - Rest.begin());
  }
  return Renamed.append(Rest);
}

} // namespace ompxray
