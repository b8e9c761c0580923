#include "offline/analysis/Scopes.h"

#include "offline/analysis/Renaming.h"
#include "source/Tokens.h"

namespace ompxray {
namespace {

constexpr int MaxCallDepth = 3;

enum class Holds : std::uint8_t { No, Likely, Surely };

bool isMember(std::string_view Name, const SourcePoint &Where) {
  return !Where.local(Name) &&
         std::ranges::count(Where.Function->Members, Name);
}

/// A variable that an expression depends on.
struct Operand {
  /// Whether that write gives it another value.
  bool isChangedBy(const Use &Write) const {
    if (!Write.Writes)
      return false;
    if (IsItem)
      return leadsTo(Write.Storage, Value.Storage) &&
             (Write.Type == "pointer" || Write.Storage != Value.Storage);
    return leadsTo(Write.Storage, Value.Storage) ||
           overlap(Write.Storage, Elements);
  }

  std::string_view Path;
  Use Value;
  /// Empty unless the expression has one of its elements.
  std::string Elements;
  /// Only where it is, or where it points, matters.
  bool IsItem = false;
};

Operand operandAt(std::string_view Path, std::string_view Text, Meaning Of,
                  const SourcePoint &Where) {
  const bool IsItem = Of == Meaning::Item &&
                      Path.data() == pathsIn(Text, Where.isFortran())[0].data();
  const Tokens Before = tokensOf({Text.begin(), Path.begin()}),
               After = tokensOf({Path.end(), Text.end()});
  const bool IsIndexed =
      (!After.empty() && After[0] == "[") ||
      (!Before.empty() && Before.back() == "*" &&
       (Before.size() == 1 ||
        !(isName(Before.end()[-2]) || std::isdigit(Before.end()[-2][0]) ||
          depthChangeOf(Before.end()[-2]) < 0)));
  return {Path,
          {storageAt(Path, Where), IsItem ? "pointer" : "integer"},
          IsIndexed && !IsItem ? elementsAt(Path, Where) : "",
          IsItem};
}

Holds survives(const Operand &Name, const Effects &Done,
               const OutlinedUnit &Unit) {
  bool MayChange = Done.RunsUnknownCode || Done.IsIncomplete;
  MayChange &= !Unit.isUnshared(Name.Value.Storage) ||
               !(Name.Elements.empty() || Unit.isUnshared(Name.Elements));
  for (const Use &Next : Done.Uses) {
    if (Name.isChangedBy(Next))
      return Holds::No;
    MayChange |= Next.Writes && !overlap(Next.Storage, Name.Value.Storage) &&
                 (Unit.mayAlias(Next, Name.Value) ||
                  (!Name.Elements.empty() &&
                   Unit.mayAlias(Next, {Name.Elements, "integer"})));
  }
  return MayChange ? Holds::Likely : Holds::Surely;
}

/// Adds all that can run after From and before To, or the other way round.
void addBetween(const Statement &Step, std::size_t From, const SourcePoint &To,
                Effects &Into) {
  const auto [First, Last] = std::minmax(From, To.At);
  if (Step.Where.End <= First || Step.Where.Begin >= Last)
    return;
  if (Step.What == Statement::Kind::Loop && Step.Where.contains(To.At) &&
      !Step.Where.contains(From))
    return Into.add(To.unit().effectsOf(Step));
  if (Step.Where.Begin >= First ||
      (Step.What != Statement::Kind::Plain && Step.Where.End <= Last))
    Into.add(To.unit().ownEffectsOf(Step));
  for (const Statement &Part : Step.Parts)
    addBetween(Part, From, To, Into);
}

Holds holdsInFunction(const Operand &Name, const SourcePoint &From,
                      const SourcePoint &To) {
  if (From.local(rootOf(Name.Path)) != To.local(rootOf(Name.Path)))
    return Holds::No;
  // A macro can be defined anew.
  if (Name.Value.Storage.empty())
    return isVisible(Name.Path, To) ? Holds::Surely : Holds::Likely;
  if (Name.IsItem && To.isFortran())
    return Holds::Surely;
  const Statement &Body = To.Function->Body;
  Effects Between;
  addBetween(Body, From.At, To, Between);
  Holds Result = survives(Name, Between, To.unit());
  if (Body.any([](const Statement &Step) {
        return Step.What == Statement::Kind::Goto;
      })) {
    addBetween(Body, From.At, To.at(Body.Where.End), Between);
    Result = std::min(
        Result, std::max(survives(Name, Between, To.unit()), Holds::Likely));
  }
  return Result;
}

/// Whether the only writes in the program come before From, in its function.
bool isSetBefore(const Operand &Name, const SourcePoint &From) {
  const OutlinedUnit &Unit = From.unit();
  return Unit.isUnshared(Name.Value.Storage) && Name.Elements.empty() &&
         std::ranges::none_of(Unit.writesOf(variableOf(Name.Value.Storage)),
                              [&](const auto &Write) {
                                return Name.isChangedBy(*Write.second) &&
                                       (Write.first.In != From.Function ||
                                        Write.first.Step->Where.Begin >=
                                            From.At);
                              });
}

/// For a global, a member, a variable of a host procedure, or a constant.
Holds holdsInOtherFunction(const Operand &Name, const SourcePoint &From,
                           const SourcePoint &To) {
  const std::string_view Root = rootOf(Name.Path);
  if (storageAt(Root, From) != storageAt(Root, To) || !isVisible(Root, To))
    return Holds::No;
  // What is declared before one function is declared before the next.
  const bool IsDeclared =
      To.local(Root) || (From.File == To.File && From.At < To.At) ||
      std::ranges::count(tokensOf(To.source().textOf(To.Function->Body.Where)),
                         Root);
  const bool IsUnchanged =
      Name.Value.Storage.empty() || (Name.IsItem && To.isFortran()) ||
      (!startsFromLocal(Name.Value.Storage) && isSetBefore(Name, From));
  return IsDeclared && IsUnchanged && From.File->Unit == To.File->Unit
             ? Holds::Surely
             : Holds::Likely;
}

std::optional<Spelling> spellAtDepth(const std::string &Text,
                                     const SourcePoint &From,
                                     const SourcePoint &To, Meaning Of,
                                     int Depth) {
  const bool IsSame = From.Function == To.Function;
  Holds Least = Holds::Surely;
  for (const std::string_view Path : pathsIn(Text, To.isFortran())) {
    const Operand Name = operandAt(Path, Text, Of, From);
    Least = std::min(Least, IsSame ? holdsInFunction(Name, From, To)
                                   : holdsInOtherFunction(Name, From, To));
  }
  if (Least != Holds::No)
    return Spelling{Text, Least == Holds::Surely};
  if (IsSame || Depth == MaxCallDepth)
    return std::nullopt;
  // All calls must agree, or the text would be right for only some.
  std::optional<Spelling> Agreed;
  for (const auto &[Caller, Made] : To.calls()) {
    const auto Given = spellAtDepth(Text, From, Caller, Of, Depth + 1);
    auto Passed = Given ? spellInCallee(Given->Text, *Made, Caller, To, Of)
                        : std::nullopt;
    if (!Given || !Passed || (Agreed && Agreed->Text != Passed->Text))
      return std::nullopt;
    Passed->IsSure &=
        Given->IsSure && (Agreed ? Agreed->IsSure : To.seesAllCalls());
    Agreed = std::move(Passed);
  }
  return Agreed;
}

} // namespace

std::optional<Spelling> spellAt(const std::string &Text,
                                const SourcePoint &From, const SourcePoint &To,
                                Meaning Of) {
  return spellAtDepth(Text, From, To, Of, 0);
}

std::optional<Spelling> spellInCallee(const std::string &Text, const Call &Made,
                                      const SourcePoint &Caller,
                                      const SourcePoint &To, Meaning Of) {
  const SourcePoint Entry = To.at(To.Function->Body.Where.Begin);
  Holds Least = Holds::Surely;
  const auto Renamed = Renaming(Made, Entry).apply(Text, [&](auto Path) {
    Least = std::min(Least, holdsInOtherFunction(
                                operandAt(Path, Text, Of, Caller), Caller, To));
    return Least != Holds::No;
  });
  auto Here = Renamed ? spellAt(*Renamed, Entry, To, Of) : std::nullopt;
  if (Here)
    Here->IsSure &= Least == Holds::Surely;
  return Here;
}

std::optional<std::size_t> parameterAt(const SourcePoint &Where,
                                       std::string_view Name) {
  const auto *Found = Where.local(Name);
  const std::size_t Index = Found ? Found - Where.Function->Locals.data() : 0;
  return Found && Index < Where.Function->ParameterCount &&
                 spellAt(Found->Name,
                         Where.at(Where.Function->Body.Where.Begin), Where,
                         Meaning::Item)
             ? std::optional(Index)
             : std::nullopt;
}

bool isVisible(std::string_view Path, const SourcePoint &Where) {
  const std::string_view Root = rootOf(Path);
  const OutlinedUnit &Unit = Where.unit();
  if (Where.isFortran())
    return Where.local(Root) || Where.Function->SeesOtherNames;
  return Where.local(Root) || isMember(Root, Where) ||
         std::ranges::count(Unit.Globals, Root) ||
         std::ranges::count(Unit.Constants, Root) ||
         std::ranges::count(
             std::array<std::string_view, 10>{
                 "sizeof", "size_t", "char", "short", "int", "long", "unsigned",
                 "float", "double", "static_cast"},
             Root);
}

std::string storageAt(std::string_view Path, const SourcePoint &Where) {
  const std::string Whole = normalized(Path, Where.isFortran());
  const Tokens All = tokensOf(Whole);
  if (All.empty())
    return {};
  const auto *Local = Where.local(All[0]);
  const bool IsArrow = All.size() > 1 && All[1] == "->";
  std::string Storage(All[0]);
  if (Local)
    Storage = IsArrow ? Local->Pointee : Local->Storage;
  else if (isMember(All[0], Where))
    Storage = "this*." + Storage;
  else if (!Where.isFortran() &&
           !std::ranges::count(Where.unit().Globals, All[0]))
    return {};
  for (std::size_t Next = 1; Next + 1 < All.size(); Next += 2)
    Storage.append(All[Next] == "->" && (Next > 1 || !Local) ? "*." : ".")
        .append(All[Next + 1]);
  return Storage;
}

std::string elementsAt(std::string_view Path, const SourcePoint &Where) {
  if (const auto *Local = Where.local(Path))
    return Local->Pointee;
  const std::string Own = storageAt(Path, Where);
  return Own.empty() || Where.isFortran() ? Own : Own + "*";
}

} // namespace ompxray
