#include "offline/fixes/Scopes.h"

#include "source/Tokens.h"

#include <algorithm>

namespace ompxray {
namespace {

constexpr int MaxCallDepth = 3;

const FunctionOutline::Local *localAt(const SourcePoint &Where,
                                      std::string_view Name) {
  const FunctionOutline::Local *Innermost = nullptr;
  for (const FunctionOutline::Local &Next : Where.Function->Locals)
    if (Next.Name == Name && Next.Scope.contains(Where.At))
      Innermost = &Next;
  return Innermost;
}

/// Whether assigning Whole changes Path.
bool isPartOf(const std::string &Path, const std::string &Whole) {
  return Path.starts_with(Whole) &&
         (Path.size() == Whole.size() || !isName(Path.substr(Whole.size())));
}

/// Between two offsets of a function, or in a loop that only To is in.
bool mayChange(const SourcePoint &To, std::size_t From, std::string_view Path) {
  const std::string Name = normalized(Path, To.source().IsFortran);
  return std::ranges::any_of(To.Function->Assignments, [&](const auto &Change) {
    const auto Repeats = [&](const Span &Loop) {
      return Loop.contains(Change.At) && Loop.contains(To.At) &&
             !Loop.contains(From);
    };
    return isPartOf(Name, Change.Name) &&
           (Span{std::min(From, To.At), std::max(From, To.At)}.contains(
                Change.At) ||
            std::ranges::any_of(To.Function->Loops, Repeats));
  });
}

const FunctionOutline::OuterName *outerName(const SourcePoint &Where,
                                            std::string_view Name) {
  const auto &All = Where.Function->Outer;
  const auto Found =
      std::ranges::find(All, Name, &FunctionOutline::OuterName::Name);
  return Found == All.end() ? nullptr : &*Found;
}

bool holdsInFunction(std::string_view Path, const SourcePoint &From,
                     const SourcePoint &To) {
  const std::string_view Root = rootOf(Path);
  const auto *Outer = localAt(From, Root) ? nullptr : outerName(From, Root);
  // A callee can change a global.
  return localAt(From, Root) == localAt(To, Root) &&
         (!Outer || Outer->IsSetOnce) && !mayChange(To, From.At, Path);
}

/// For a global, a member, a macro or a keyword. Fortran's outline cannot tell
/// those from local names.
bool holdsInOtherFunction(std::string_view Path, const SourcePoint &From,
                          const SourcePoint &To) {
  const std::string_view Root = rootOf(Path);
  if (localAt(From, Root) || localAt(To, Root) || To.source().IsFortran)
    return false;
  const auto *Outer = outerName(From, Root);
  if (Outer && !Outer->IsSetOnce)
    return false;
  // What is declared before one function is declared before the next.
  const bool ComesLater = From.File == To.File && From.At < To.At;
  return (ComesLater && Outer && Outer->IsGlobal) ||
         (ComesLater && !Outer && From.File->Constants.contains(Root)) ||
         std::ranges::count(tokensOf(To.source().textOf(To.Function->Body)),
                            Root);
}

std::optional<std::string> spellAtDepth(const std::string &Text,
                                        const SourcePoint &From,
                                        const SourcePoint &To, int Depth) {
  if (From.File == To.File && From.At == To.At)
    return Text;
  const bool IsSame = From.Function == To.Function;
  if (std::ranges::all_of(pathsIn(Text), [&](std::string_view Path) {
        return IsSame ? holdsInFunction(Path, From, To)
                      : holdsInOtherFunction(Path, From, To);
      }))
    return Text;
  if (IsSame || Depth == MaxCallDepth)
    return std::nullopt;
  // All calls must agree, or the text would be right for only some.
  std::optional<std::string> Agreed;
  for (const auto &[Caller, Call] : To.calls()) {
    auto Passed = spellAtDepth(Text, From, Caller, Depth + 1);
    if (Passed)
      Passed = spellInCallee(*Passed, *Call, Caller, To);
    if (!Passed || (Agreed && Agreed != Passed))
      return std::nullopt;
    Agreed = Passed;
  }
  return Agreed;
}

} // namespace

std::optional<std::string> spellAt(const std::string &Text,
                                   const SourcePoint &From,
                                   const SourcePoint &To) {
  return spellAtDepth(Text, From, To, 0);
}

std::optional<std::size_t> parameterAt(const SourcePoint &Where,
                                       std::string_view Name) {
  const auto *Found = localAt(Where, Name);
  if (!Found || mayChange(Where, Where.Function->Body.Begin, Name))
    return std::nullopt;
  const std::size_t Index = Found - Where.Function->Locals.data();
  return Index < Where.Function->ParameterCount ? std::optional(Index)
                                                : std::nullopt;
}

std::optional<std::string> spellInCallee(const std::string &Text,
                                         const FunctionOutline::Call &Call,
                                         const SourcePoint &Caller,
                                         const SourcePoint &To) {
  const auto ParameterFor = [&](std::string_view Value) -> const std::string * {
    for (std::size_t Index = 0;
         Index < std::min(Call.Arguments.size(), To.Function->Locals.size());
         ++Index)
      if (const std::string &Name = To.Function->Locals[Index].Name;
          normalized(Call.Arguments[Index]) == normalized(Value) &&
          !Name.empty() && parameterAt(To, Name) == Index)
        return &Name;
    return nullptr;
  };
  if (const std::string *Whole = ParameterFor(Text))
    return *Whole;
  std::string Renamed;
  const char *Done = Text.data();
  for (std::string_view Path : pathsIn(Text)) {
    if (!ParameterFor(Path))
      Path = rootOf(Path);
    const std::string *Parameter = ParameterFor(Path);
    if (!Parameter && !holdsInOtherFunction(Path, Caller, To))
      return std::nullopt;
    Renamed.append(Done, Path.data() - Done)
        .append(Parameter ? *Parameter : Path);
    Done = Path.data() + Path.size();
  }
  return Renamed + Done;
}

} // namespace ompxray
