#include "offline/fixes/Homes.h"

#include "offline/analysis/Ranking.h"
#include "offline/fixes/CopyRepair.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

struct Home {
  SourceDirective Maps;
  SourceStack Stack;
  /// Null if the run has not listed it.
  const remedy::Resident *InRun = nullptr;
};

std::vector<Home> homesFor(Plan &Ways, const MissingArray &Missing,
                           bool TakesAny) {
  std::vector<Home> Found;
  for (const remedy::Resident &Live : Ways.Facts.Residents)
    if (const auto Maps = Ways.directiveAt(Live.At);
        Maps && (*Maps)->has("data") &&
        (TakesAny || Live.IsUsedByLaunch || (*Maps)->isDataRegion()))
      Found.push_back(
          {*Maps, withTop(Maps->At, Ways.stackOf(Live.Stack)), &Live});
  const Frames Stack = Missing.Stack;
  for (std::size_t Depth = 0; Depth < Stack.size(); ++Depth)
    for (const SourceDirective &Region : Stack[Depth].directives()) {
      if (!Region->isDataRegion() || !Region->find("map") ||
          !Region.Step->Where.contains(Stack[Depth].At) ||
          Region.Step == Missing.Needs.Step)
        continue;
      const auto Known = std::ranges::find(
          Found, Region.Step, [](const Home &Next) { return Next.Maps.Step; });
      (Known == Found.end() ? Found.emplace_back(Region) : *Known).Stack =
          withTop(Region.At, Stack.subspan(Depth));
    }
  moveToFront(Found, [&Missing](const Home &Next) {
    return Next.InRun &&
           std::ranges::any_of(Next.InRun->Sizes, [&](auto &Sibling) {
             return Sibling.second == Missing.Bytes;
           });
  });
  return Found;
}

/// The lengths of the siblings that have as many bytes in this run.
void addSiblingLengths(const Home &At, std::uint64_t Bytes,
                       std::vector<Spelling> &Into) {
  if (!At.InRun || !Bytes)
    return;
  // Their elements may have another size.
  for (const std::uint64_t Wanted : {Bytes, Bytes * 2, Bytes / 2})
    for (const auto &[Sibling, Size] : At.InRun->Sizes)
      if (const auto Item = At.Maps->itemOn(partsOfItem(Sibling).Base);
          Size == Wanted && Item && Item->Item.parts().Length)
        addOnce(Into, {onOneLine(tokensOf(*Item->Item.parts().Length))});
}

std::vector<Spelling> itemsFor(const Home &At, const MissingArray &Missing) {
  constexpr std::size_t MaxLengths = 3;
  std::vector<Spelling> Found;
  const SourcePoint &Here = At.Maps.At;
  for (const std::string &Base : Missing.Names.basesAt(At.Stack)) {
    const auto IsMadeLater = [&](const FunctionOutline::Allocation &Made) {
      return Made.Name == Base && Made.Where.Begin > Here.At;
    };
    if (std::ranges::any_of(Here.Function->Allocations, IsMadeLater))
      continue;
    if (Missing.IsWhole) {
      Found.push_back({Base, true});
      continue;
    }
    std::vector<Spelling> Lengths = Missing.Names.lengthsAt(At.Stack, Base);
    addSiblingLengths(At, Missing.Bytes, Lengths);
    Lengths.resize(std::min(Lengths.size(), MaxLengths));
    for (const Spelling &Length : Lengths)
      Found.push_back(
          {fmt::format("{}[0:{}]", Base, Length.Text), Length.IsSure});
  }
  return Found;
}

bool hasMapType(const SourceDirective &In, std::string_view Type) {
  return std::ranges::any_of(In->Clauses, [&](const Clause &Next) {
    return In->mapTypeOf(Next) == Type;
  });
}

bool anyCopiesBack(const Home &At, const MissingArray &Missing) {
  return std::ranges::any_of(
      exitsOf(At.Maps, At.Stack, Missing.Stack),
      [](const SourceDirective &Exit) { return hasMapType(Exit, "from"); });
}

/// Returns the directives that have got the item, each with its map type.
std::vector<std::pair<SourceDirective, std::string>>
join(FixBuilder &Way, const Home &At, const MissingArray &Missing,
     const WrittenItem &Item, bool CopiesBack) {
  const std::string Type =
      CopiesBack && !At.Maps->has("enter") ? "tofrom" : "to";
  Way.addItem(At.Maps, Type, Item.Text);
  std::vector Joined{std::pair(At.Maps, Type)};
  for (const SourceDirective &Exit :
       At.Maps->has("enter") ? exitsOf(At.Maps, At.Stack, Missing.Stack)
                             : std::vector<SourceDirective>()) {
    const auto There = carry(Item.Text, Meaning::Item, At.Stack, {&Exit.At, 1});
    if (There.empty() ||
        !Exit->itemsOn(partsOfItem(There[0].Text).Base).empty())
      continue;
    Way.noteObstacle(Obstacle::LengthMayDiffer, !There[0].IsSure);
    const char *AtExit = CopiesBack                   ? "from"
                         : hasMapType(Exit, "delete") ? "delete"
                                                      : "release";
    Way.addItem(Exit, AtExit, There[0].Text);
    Joined.emplace_back(Exit, AtExit);
  }
  return Joined;
}

/// The way that is exact, if all paths can be followed.
void joinExactly(Plan &Ways, const Home &At, const MissingArray &Missing,
                 const WrittenItem &Item) {
  for (const bool CopiesBack : {false, true}) {
    FixBuilder Trial;
    CopyRepair Repair(Ways, At.Maps, Item, At.Stack);
    for (const auto &[In, Type] : join(Trial, At, Missing, Item, CopiesBack))
      Repair.assume(In, Type, Item.Storage);
    const FlowAnswer Paths = Repair.follow();
    if (Paths.DeviceMayWrite && !CopiesBack && !Missing.IsConstant)
      continue;
    Trial.noteObstacle(Obstacle::MayBeWritten,
                       Paths.DeviceMayWrite && !CopiesBack);
    Trial.noteObstacle(Repair.complete(Trial, true));
    Trial.noteObstacle(Obstacle::NotFollowed,
                       !Paths.Kernels.contains(Missing.Needs.Step));
    Ways.noteObstacle(Trial.Result.Why);
    if (Trial.Result.Why == Obstacle::None)
      Ways.adopt(std::move(Trial));
    return;
  }
}

} // namespace

void joinSiblings(Plan &Ways, const MissingArray &Missing, bool TakesAny) {
  for (const Home &At : homesFor(Ways, Missing, TakesAny))
    for (const Spelling &Text : itemsFor(At, Missing)) {
      const std::string Base = partsOfItem(Text.Text).Base;
      const WrittenItem Item{.Text = Text.Text,
                             .Storage = Missing.IsWhole
                                            ? storageAt(Base, At.Maps.At)
                                            : elementsAt(Base, At.Maps.At),
                             .Type = Missing.Type};
      Ways.noteObstacle(Obstacle::LengthMayDiffer, !Text.IsSure);
      if (Text.IsSure)
        joinExactly(Ways, At, Missing, Item);
      join(Ways.guess(), At, Missing, Item,
           At.Maps->has("enter")
               ? Missing.IsWritten && anyCopiesBack(At, Missing)
               : !Missing.IsConstant);
      // The host may have values of its own there by the end.
      join(Ways.guess(), At, Missing, Item, false);
    }
}

} // namespace ompxray
