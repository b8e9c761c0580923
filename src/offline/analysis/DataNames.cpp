#include "offline/analysis/DataNames.h"

#include "offline/analysis/Renaming.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Texts = std::vector<std::string>;

bool isAllVisible(const std::string &Text, const SourcePoint &Where) {
  return std::ranges::all_of(
      pathsIn(Text, Where.isFortran()),
      [&Where](std::string_view Path) { return isVisible(Path, Where); });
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
            Other && All.size() < MaxTexts && !std::ranges::count(All, *Other))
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
    if (auto Other = Across.apply(Text, IsCommon))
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
      All = acrossCall(All, Shared[0], Shared[-1], callAt(Shared[0], Shared[-1]),
                       true);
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
      std::ranges::move(callsIn(Frame, From[0].Function->Name), std::back_inserter(Callers));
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
  Others.push_back(Text);
  // A length that is known to have changed is wrong. A pointer that has may
  // well have been swapped with its twin.
  if (!Direct && Of == Meaning::Value && From[0].isInFunctionOf(To[0]))
    std::erase(Others, Text);
  for (std::string &Other : Others)
    if (Found.size() < MaxWays && isAllVisible(Other, To[0]))
      addOnce(Found, {std::move(Other)});
  return Found;
}

void DataNames::addItem(const std::string &Item, Frames Where) {
  if (!Where.empty() && !normalized(Item).empty())
    Items.push_back({Item, {Where.begin(), Where.end()}});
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

std::vector<std::string> DataNames::basesAt(Frames Where) const {
  std::vector<Spelling> All;
  for (const auto &[Item, From] : Items)
    for (Spelling &Base :
         carry(partsOfItem(Item).Base, Meaning::Item, From, Where))
      // A clause cannot call a function, as in v.data().
      if (Where[0].isFortran() || Base.Text.find('(') == std::string::npos)
        addOnce(All, std::move(Base));
  Texts Found;
  for (Spelling &Base : All)
    Found.push_back(std::move(Base.Text));
  return Found;
}

std::vector<Spelling> DataNames::lengthsAt(Frames Where,
                                           const std::string &Base) const {
  std::vector<Spelling> Found;
  if (const auto Made = traceAllocation(Where[0], Base, Array);
      Made && !Made->Counts.empty())
    Found.push_back(Made->Counts[0]);
  const auto Add = [&](const std::string &Length, Frames From) {
    for (Spelling &Here : carry(Length, Meaning::Value, From, Where))
      addOnce(Found, {std::move(Here.Text)});
  };
  for (const std::string &Other : withEquivalents({Base}, Where[0]))
    if (Other.ends_with("data()"))
      Add(Other.substr(0, Other.rfind("data()")) + "size()", Where);
  for (const auto &[Length, From] : Lengths)
    Add(Length, From);
  for (const SourceDirective &Other : Where[0].directivesOfFile())
    for (const ClauseItem &Same : Other->itemsOn(Base))
      if (startsAtZero(Same.Item.parts()) &&
          (Other.At.Function == Where[0].Function || !Where[0].local(rootOf(Base))))
        Add(onOneLine(tokensOf(*Same.Item.parts().Length)),
            withTop(Other.At, Other.At.Function == Where[0].Function ? Where : Frames()));
  return Found;
}

std::vector<Spelling> DataNames::itemsAt(Frames Where) const {
  std::vector<Spelling> Found;
  const Texts Bases = basesAt(Where);
  bool HasSection = false;
  for (const auto &[Item, From] : Items) {
    const ListItem Parts = partsOfItem(Item);
    HasSection |= Parts.Length.has_value();
    if (Parts.Base == Item && HasSection)
      continue;
    for (Spelling &Here : carry(Item, Meaning::Item, From, Where))
      if (Where[0].isFortran() ||
          partsOfItem(Here.Text).Base.find('(') == std::string::npos)
        addOnce(Found, std::move(Here));
    if (!startsAtZero(Parts))
      continue;
    for (const std::string &Base : Bases)
      for (const Spelling &Length :
           carry(onOneLine(tokensOf(*Parts.Length)), Meaning::Value, From, Where))
        addOnce(Found, {fmt::format("{}[0:{}]", Base, Length.Text)});
  }
  for (const std::string &Base : Bases)
    if (Where[0].isFortran())
      addOnce(Found, {Base});
    else if (HasSection)
      for (const Spelling &Length : lengthsAt(Where, Base))
        addOnce(Found, {fmt::format("{}[0:{}]", Base, Length.Text)});
  return Found;
}

} // namespace ompxray
