#include "offline/analysis/DataNames.h"

#include "offline/analysis/Ranking.h"
#include "offline/analysis/Renaming.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Texts = std::vector<std::string>;

/// A module can make any name visible, but not one of another procedure.
bool isAllVisible(const std::string &Text, const SourcePoint &From,
                  const SourcePoint &To) {
  return std::ranges::all_of(pathsIn(Text, To.isFortran()), [&](auto Path) {
    return isVisible(Path, To) && (To.local(rootOf(Path)) || !To.isFortran() ||
                                   !startsFromLocal(storageAt(Path, From)));
  });
}

/// Whether a number stands for one of the names, so that New holds only for the
/// caller or the input that gave it.
bool hasLostName(const std::string &Old, const std::string &New,
                 bool IsFortran) {
  const auto Numbers = [IsFortran](const std::string &Text) {
    return std::ranges::count_if(
        tokensOf(Text, IsFortran), [](std::string_view Word) {
          return std::isdigit(static_cast<unsigned char>(Word[0])) != 0;
        });
  };
  return pathsIn(New, IsFortran).size() < pathsIn(Old, IsFortran).size() &&
         Numbers(New) > Numbers(Old);
}

/// Adds what the function's own assignments make of each text.
Texts withEquivalents(Texts All, const SourcePoint &In) {
  constexpr std::size_t MaxTexts = 32;
  const auto KeepsAll = [](std::string_view) { return true; };
  for (std::size_t Next = 0; Next < All.size(); ++Next)
    for (const auto &[Name, Value] : In.Function->Definitions) {
      Renaming Expansion(In.isFortran());
      Expansion.add(Name, Value);
      // As in `n = n / 2`, or in a swap.
      if (std::ranges::count(pathsIn(Value), Name))
        continue;
      for (const Renaming &Either : {Expansion, Expansion.reversed()})
        if (auto Other = Either.apply(All[Next], KeepsAll);
            Other && All.size() < MaxTexts &&
            !hasLostName(All[Next], *Other, In.isFortran()) &&
            !std::ranges::count(All, *Other))
          All.push_back(std::move(*Other));
    }
  return All;
}

/// The call that a frame of a stack is making; null if the outline lacks it.
const Call *callAt(const SourcePoint &Caller, const SourcePoint &Callee) {
  const auto Chain = Caller.statements();
  for (auto Step = Chain.rbegin(); Step != Chain.rend(); ++Step)
    for (const Call &Made : (*Step)->Calls)
      if (Made.Name == Callee.Function->Name)
        return &Made;
  return nullptr;
}

/// From one side of a call to the other. Made may be null.
Texts acrossCall(const Texts &All, const SourcePoint &From,
                 const SourcePoint &To, const Call *Made, bool IsInwards) {
  const Renaming Inwards =
      Made ? Renaming(*Made, IsInwards ? To : From) : Renaming(To.isFortran());
  const Renaming Across = IsInwards ? Inwards : Inwards.reversed();
  const auto IsCommon = [&](std::string_view Path) {
    const std::string Here = storageAt(rootOf(Path), From);
    return !startsFromLocal(Here) || Here == storageAt(rootOf(Path), To);
  };
  Texts Found;
  for (const std::string &Text : withEquivalents(All, From))
    if (auto Other = Across.apply(Text, IsCommon);
        Other && !hasLostName(Text, *Other, To.isFortran()))
      Found.push_back(std::move(*Other));
  return Found;
}

/// Goes out from From to a function that is also in To, and in from there.
Texts alongCalls(Texts All, Frames From, Frames To, int GuessesLeft) {
  if (All.empty())
    return {};
  if (auto Shared = std::ranges::find_if(
          To, [&](const auto &Frame) { return Frame.isInFunctionOf(From[0]); });
      Shared != To.end()) {
    for (; Shared != To.begin(); --Shared)
      All = acrossCall(All, Shared[0], Shared[-1],
                       callAt(Shared[0], Shared[-1]), true);
    return withEquivalents(std::move(All), To[0]);
  }
  if (From.size() > 1)
    return alongCalls(
        acrossCall(All, From[0], From[1], callAt(From[1], From[0]), false),
        From.subspan(1), To, GuessesLeft);
  // The run has not recorded who called, so any call will do.
  auto Callers = From[0].calls();
  for (const SourcePoint &Frame : To)
    if (Frame.File != From[0].File)
      std::ranges::move(callsIn(Frame, From[0].Function->Name),
                        std::back_inserter(Callers));
  constexpr std::size_t MaxCallers = 6;
  Texts Found;
  for (const auto &[Caller, Made] : std::span(Callers).first(
           GuessesLeft ? std::min(Callers.size(), MaxCallers) : 0))
    std::ranges::move(alongCalls(acrossCall(All, From[0], Caller, Made, false),
                                 {&Caller, 1}, To, GuessesLeft - 1),
                      std::back_inserter(Found));
  return Found;
}

bool startsAtZero(const ListItem &Parts) {
  return Parts.Length && !tokensOf(*Parts.Length).empty() &&
         (normalized(*Parts.Lower).empty() || normalized(*Parts.Lower) == "0");
}

} // namespace

bool isListItem(const std::string &Item, bool IsFortran) {
  return IsFortran || Item.find('(') >= Item.find('[');
}

void addOnce(std::vector<Spelling> &All, Spelling New) {
  if (std::ranges::none_of(All, [&New](const Spelling &Old) {
        return normalized(Old.Text) == normalized(New.Text);
      }))
    All.push_back(std::move(New));
}

std::vector<Spelling> carry(const std::string &Text, Meaning Of, Frames From,
                            Frames To) {
  constexpr std::size_t MaxWays = 2;
  constexpr int MaxGuessedCalls = 2;
  const auto Direct = spellAt(Text, From[0], To[0], Of);
  if (Direct && Direct->IsSure)
    return {*Direct};
  std::vector<Spelling> Found;
  if (Direct)
    Found.push_back(*Direct);
  Texts Others = alongCalls({Text}, From, To, MaxGuessedCalls);
  // The data of a frame further out may go by the names of a function it calls.
  if (Others.empty())
    Others = withEquivalents({Text}, From[0]);
  // A constant is only what one caller has passed for the function's own names.
  moveToFront(Others, [&To](const std::string &Other) {
    return std::ranges::none_of(pathsIn(Other), [&To](std::string_view Path) {
      return storageAt(Path, To[0]).empty();
    });
  });
  moveToFront(Others,
              [&Text](const std::string &Other) { return Other == Text; });
  Others.push_back(Text);
  // A length that is known to have changed is wrong. A pointer that has may
  // well have been swapped with its twin.
  if (!Direct && Of == Meaning::Value && From[0].isInFunctionOf(To[0]))
    std::erase(Others, Text);
  for (std::string &Other : Others)
    if (Found.size() < MaxWays && isAllVisible(Other, From[0], To[0]))
      addOnce(Found, {std::move(Other)});
  return Found;
}

void DataNames::addItem(const std::string &Item, Frames Where) {
  if (!Where.empty() && !normalized(Item).empty())
    Items.push_back({Item, {Where.begin(), Where.end()}});
}

void DataNames::addAccess(Frames Where) {
  constexpr std::size_t MaxNames = 2;
  const SourcePoint &Access = Where[0];
  const auto MayBeMapped = [&Access](const NamedArray &Next) {
    const auto *Own = Access.local(rootOf(Next.Base));
    return !Own || !startsFromLocal(Own->Storage) || !Own->Bound.empty() ||
           Own->IsScalar || !Access.directives().empty() ||
           std::ranges::count(Access.Function->Definitions, Next.Base,
                              &FunctionOutline::Definition::Name);
  };
  std::vector<NamedArray> All;
  std::ranges::copy_if(Access.statements().back()->Named,
                       std::back_inserter(All), MayBeMapped);
  // It may go through an iterator that an earlier statement has made.
  if (All.empty())
    Access.Function->Body.forEach([&](const Statement &Step) {
      if (Step.Where.Begin < Access.At)
        std::ranges::copy_if(Step.Named, std::back_inserter(All), MayBeMapped);
    });
  std::ranges::sort(All, {}, [At = Access.At](const NamedArray &Next) {
    return std::max(At, Next.At) - std::min(At, Next.At);
  });
  // Only C's columns are those of the access.
  const bool IsCertain =
      !All.empty() && All[0].At == Access.At && !Access.isFortran();
  std::set<std::string> Seen;
  for (const NamedArray &Next : All)
    if (Seen.size() < (IsCertain ? 1 : MaxNames) &&
        Seen.insert(Next.Base).second)
      Items.push_back({Next.Base, {Where.begin(), Where.end()}, true});
}

void DataNames::addLength(const std::string &Length, Frames Where) {
  Lengths.push_back({Length, {Where.begin(), Where.end()}});
}

void DataNames::addAllocator(const SourcePoint &Where) {
  for (const FunctionOutline::Allocation &Made : Where.Function->Allocations)
    if (const SourcePoint After = Where.at(Made.Where.End);
        Made.IsOwnCall && !Made.Counts.empty() &&
        Where.line() >= Where.at(Made.Where.Begin).line() &&
        Where.line() <= After.line())
      Lengths.push_back({Made.Counts[0], {After}});
}

std::vector<Spelling> DataNames::allBasesAt(Frames Where) const {
  std::vector<Spelling> Sure, OfAccess, Others;
  for (const auto &[Item, From, IsOfAccess] : Items)
    for (Spelling &Base :
         carry(Item.ends_with("()") ? Item : partsOfItem(Item).Base,
               Meaning::Item, From, Where))
      (IsOfAccess    ? OfAccess
       : Base.IsSure ? Sure
                     : Others)
          .push_back(std::move(Base));
  // Buffers may have been swapped since the others were passed on.
  std::vector<Spelling> All;
  for (std::vector<Spelling> *Group : {&Sure, &OfAccess, &Others})
    for (Spelling &Base : *Group)
      addOnce(All, std::move(Base));
  return All;
}

std::vector<std::string> DataNames::basesAt(Frames Where) const {
  Texts Found;
  for (Spelling &Base : allBasesAt(Where))
    if (isListItem(Base.Text, Where[0].isFortran()))
      Found.push_back(std::move(Base.Text));
  return Found;
}

std::vector<std::string> DataNames::containersAt(Frames Where) const {
  Texts Found;
  for (const Spelling &Base : allBasesAt(Where))
    if (Base.Text.ends_with("data()"))
      Found.push_back(Base.Text.substr(0, Base.Text.rfind("data()")));
  return Found;
}

std::vector<Spelling> DataNames::lengthsAt(Frames Where,
                                           const std::string &Base) const {
  std::vector<Spelling> Found;
  if (const auto Made = traceAllocation(Where[0], Base, Array);
      Made && !Made->Counts.empty() &&
      (Made->Counts[0].IsSure || !pathsIn(Made->Counts[0].Text).empty()))
    Found.push_back(Made->Counts[0]);
  const auto Add = [&](const std::string &Length, Frames From) {
    for (Spelling &Here : carry(Length, Meaning::Value, From, Where))
      addOnce(Found, {std::move(Here.Text)});
  };
  for (const std::string &Other : withEquivalents({Base}, Where[0]))
    if (Other.ends_with("data()"))
      Add(Other.substr(0, Other.rfind("data()")) + "size()", Where);
  for (const Known &Length : Lengths)
    Add(Length.Text, Length.Where);
  for (const SourceDirective &Other : Where[0].directivesOfFile())
    for (const ClauseItem &Same : Other->itemsOn(Base))
      if (startsAtZero(Same.Item.parts()) &&
          (Other.At.Function == Where[0].Function ||
           !Where[0].local(rootOf(Base))))
        Add(onOneLine(tokensOf(*Same.Item.parts().Length)),
            withTop(Other.At,
                    Other.At.Function == Where[0].Function ? Where : Frames()));
  return Found;
}

std::vector<Spelling> DataNames::itemsAt(Frames Where) const {
  std::vector<Spelling> Found;
  const Texts Bases = basesAt(Where);
  const bool IsFortran = Where[0].isFortran();
  const bool HasSection = std::ranges::any_of(Items, [](const Known &Item) {
    return partsOfItem(Item.Text).Length.has_value();
  });
  for (const auto &[Item, From, IsOfAccess] : Items) {
    const ListItem Parts = partsOfItem(Item);
    if (HasSection && !Parts.Length)
      continue;
    for (Spelling &Here : carry(Item, Meaning::Item, From, Where))
      if (isListItem(Here.Text, IsFortran))
        addOnce(Found, {std::move(Here.Text), Here.IsSure && !IsOfAccess});
    if (startsAtZero(Parts))
      for (const std::string &Base : Bases)
        for (const Spelling &Length : carry(onOneLine(tokensOf(*Parts.Length)),
                                            Meaning::Value, From, Where))
          addOnce(Found, {fmt::format("{}[0:{}]", Base, Length.Text)});
  }
  for (const std::string &Base : Bases)
    if (IsFortran)
      addOnce(Found, {Base});
    else if (HasSection)
      for (const Spelling &Length : lengthsAt(Where, Base))
        addOnce(Found, {fmt::format("{}[0:{}]", Base, Length.Text)});
  // One item for each base comes before the second of any.
  std::set<std::string> Seen;
  for (auto Base = Bases.rbegin(); Base != Bases.rend(); ++Base)
    moveToFront(Found, [&](const Spelling &Item) {
      return partsOfItem(Item.Text).Base == *Base && Seen.insert(*Base).second;
    });
  moveToFront(Found, &Spelling::IsSure);
  return Found;
}

} // namespace ompxray
