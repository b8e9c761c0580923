#include "offline/fixes/MappedData.h"

#include "source/Tokens.h"
#include "support/Demangle.h"

#include <fmt/format.h>

namespace ompxray {

std::string variableNameIn(const Diagnostic &Found) {
  return Found.Variable.substr(0, Found.Variable.find('['));
}

MappedData::MappedData(Plan &Ways, const remedy::Mapping &Facts)
    : Facts(Facts), Maps(Ways.directiveAt(Facts.MappedAt)),
      Stack(Ways.stackOf(Facts.Stack)), FindingStack(Ways.stack()),
      Names(Facts.Array), Ways(Ways) {
  if (const auto Allocator = Ways.stackOf({&Facts.Array.Allocator, 1});
      !Allocator.empty())
    Names.addAllocator(Allocator[0]);
  const bool IsFortran = !FindingStack.empty() ? FindingStack[0].isFortran()
                                               : Maps && (*Maps)->IsFortran;
  const std::string Name =
      IsFortran ? withoutModule(partsOfItem(Facts.Item).Base) : Facts.Item;
  if (!Maps) {
    if (!FindingStack.empty() && !normalized(Name).empty() &&
        isVisible(Name, FindingStack[0]))
      Names.addItem(Name, FindingStack);
    return;
  }
  Stack = Stack.empty() || !Stack[0].isInFunctionOf(Maps->At)
              ? stackAt(Maps->At)
              : withTop(Maps->At, Stack);
  std::vector<ClauseItem> All = (*Maps)->itemsOn(partsOfItem(Name).Base);
  // The members of one struct share a mapping, which has the struct's name.
  if (All.empty() && !IsFortran)
    All = (*Maps)->itemsOn(variableNameIn(Ways.Found));
  Ways.noteLack(Obstacle::OtherClause, All.size() > 1);
  if (All.size() == 1 && (Facts.IsFromClause || Facts.IsComponent))
    Item.emplace(All[0]);
  if (Facts.IsComponent)
    Names.addItem(Facts.Component, Stack);
  else
    Names.addItem(Item ? Item->Item.Text : Name, Stack);
}

std::optional<WrittenItem> MappedData::ownItem() const {
  if (!Item || !Facts.IsComponent)
    return Item ? std::optional(Item->Item) : std::nullopt;
  const std::string Path = normalized(Facts.Component, true);
  if (Path.find('%') == std::string::npos || Item->Item.parts().HasMember)
    return std::nullopt;
  WrittenItem Own{.Text = Facts.Component,
                  .Storage = Item->Item.Storage + Path.substr(Path.find('%'))};
  std::ranges::replace(Own.Storage, '%', '.');
  return Own;
}

void MappedData::addAccess(std::span<const Place> Where) {
  SourceStack Inlined = Ways.stackOf(Where);
  if (Inlined.empty())
    return;
  const SourceStack Outer = stackAt(Inlined.back());
  Inlined.insert(Inlined.end(), Outer.begin() + 1, Outer.end());
  Names.addAccess(Inlined);
}

std::vector<SourceDirective> MappedData::exitsWithoutIt() const {
  std::vector<SourceDirective> Found;
  if (Maps && (*Maps)->has("enter"))
    Found = exitsOf(*Maps, Stack, FindingStack);
  std::erase_if(Found, [this](const SourceDirective &Exit) {
    return Item && !Exit->itemsOn(Item->Item.parts().Base).empty();
  });
  return Found;
}

std::vector<SourceDirective> exitsOf(const SourceDirective &Enter, Frames Stack,
                                     Frames Others) {
  const auto SharesItems = [&Enter](const SourceDirective &Exit) {
    return std::ranges::any_of(Enter->Clauses, [&Exit](const Clause &In) {
      return std::ranges::any_of(In.Items, [&](const WrittenItem &Item) {
        return In.movesData() && !Exit->itemsOn(Item.parts().Base).empty();
      });
    });
  };
  std::vector<SourceDirective> Found;
  std::set<std::string> Files;
  for (const Frames Known : {Stack, Others})
    for (const SourcePoint &Frame : Known)
      if (Files.insert(Frame.Function->Path).second)
        for (const SourceDirective &Exit : Frame.directivesOfFile())
          if (Exit->has("exit") && SharesItems(Exit))
            Found.push_back(Exit);
  // Another function may have variables of the same names.
  const auto IsBeside = [&Enter](const SourceDirective &Exit) {
    return Exit.At.Function == Enter.At.Function;
  };
  if (std::ranges::any_of(Found, IsBeside))
    std::erase_if(Found, std::not_fn(IsBeside));
  return Found;
}

SourceStack MappedData::stackAt(const SourcePoint &Top) const {
  for (const Frames Known : {Frames(FindingStack), Frames(Stack)})
    for (std::size_t Depth = 0; Depth < Known.size(); ++Depth)
      if (Known[Depth].isInFunctionOf(Top))
        return withTop(Top, Known.subspan(Depth));
  for (const Frames Known : {Frames(FindingStack), Frames(Stack)})
    for (std::size_t Depth = 0; Depth < Known.size(); ++Depth)
      if (const auto Calls = callsIn(Known[Depth], Top.Function->Name);
          !Calls.empty()) {
        SourceStack Whole = withTop(Calls[0].first, Known.subspan(Depth));
        Whole.insert(Whole.begin(), Top);
        return Whole;
      }
  return {Top};
}

std::optional<ClauseItem> MappedData::itemIn(const SourceDirective &In,
                                             Frames Where) const {
  if (Maps && In.Step == Maps->Step)
    return Item;
  for (const std::string &Base :
       Names.basesAt(Where.empty() ? stackAt(In.At) : withTop(In.At, Where)))
    if (auto Found = In->itemOn(Base))
      return Found;
  return std::nullopt;
}

std::optional<Spelling> MappedData::wholeOf(const SourceDirective &In,
                                            ClauseItem Part) const {
  for (Spelling &Next : Names.itemsAt(stackAt(In.At)))
    if (normalized(partsOfItem(Next.Text).Base, In->IsFortran) ==
        normalized(Part.Item.parts().Base, In->IsFortran))
      return std::move(Next);
  return std::nullopt;
}

std::optional<Spelling> MappedData::clausesAt(const SourcePoint &To) const {
  Spelling All{"", true};
  for (const char *Name : {"device", "if"})
    if (const Clause *Same = Maps ? (*Maps)->find(Name) : nullptr) {
      const auto Values =
          Same->Items.size() == 1 && Same->Modifiers.empty()
              ? carry(Same->Items[0].Text, Meaning::Value, Stack, stackAt(To))
              : std::vector<Spelling>();
      if (Values.empty())
        return std::nullopt;
      All.Text += fmt::format(" {}({})", Name, Values[0].Text);
      All.IsSure &= Values[0].IsSure;
    }
  return All;
}

bool MappedData::mayBeSetOnHost() const {
  const auto Made =
      Maps && Item
          ? traceAllocation(Maps->At, Item->Item.parts().Base, Facts.Array)
          : std::nullopt;
  return !Made || Made->MayBeSet;
}

bool MappedData::dropsCopies() const {
  return Maps && Item && !Facts.IsMappedTo &&
         (*Maps)->mapTypeOf(Item->In).starts_with("to") &&
         Item->Item.parts().HasMember;
}

std::vector<FixBuilder *>
MappedData::guessDirective(const Anchor &At, Frames Where,
                           std::string_view Start) const {
  constexpr std::size_t MaxItems = 2;
  const SourcePoint To = At.point();
  // A directive before the mapping would find nothing.
  if (Maps && To.isInFunctionOf(Maps->At) &&
      (To.At < Maps->At.At ||
       (!(*Maps)->has("enter") && To.At >= Maps->Step->Where.End)))
    return {};
  const std::string Clauses = clausesAt(To).value_or(Spelling()).Text;
  std::vector<FixBuilder *> Begun;
  const std::vector<Spelling> Items = Names.itemsAt(withTop(To, Where));
  std::set<std::string> Seen;
  for (const Spelling &Here : Items)
    if (Begun.size() < MaxItems &&
        Seen.insert(normalized(Here.Text, To.isFortran())).second)
      Begun.emplace_back(&Ways.guess())
          ->insertDirective(At,
                            fmt::format("{}{}){}", Start, Here.Text, Clauses));
  for (const std::string &Container : Names.containersAt(withTop(To, Where)))
    if (Items.empty() && Begun.size() < MaxItems)
      Begun.emplace_back(&Ways.guess())
          ->insertDirective(
              At,
              fmt::format("{}elements[0:{}size()]){}", Start, Container,
                          Clauses),
              fmt::format("auto *elements = {}data();", Container));
  return Begun;
}

} // namespace ompxray
