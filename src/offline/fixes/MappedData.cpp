#include "offline/fixes/MappedData.h"

#include "source/Tokens.h"
#include "support/Demangle.h"

#include <fmt/format.h>

namespace ompxray {

std::string dataNameIn(const Diagnostic &Found, bool IsFortran) {
  const std::string &Path = Found.Variable;
  return IsFortran ? withoutModule(partsOfItem(Path).Base)
                   : Path.substr(0, Path.find('['));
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
  const std::string Name = IsFortran ? withoutModule(Facts.Item) : Facts.Item;
  if (!Maps) {
    Names.addItem(Name, FindingStack);
    return;
  }
  Stack = Stack.empty() || !Stack[0].isInFunctionOf(Maps->At)
              ? stackAt(Maps->At)
              : withTop(Maps->At, Stack);
  const std::vector<ClauseItem> All = (*Maps)->itemsOn(partsOfItem(Name).Base);
  Ways.noteLack(Obstacle::OtherClause, All.size() > 1);
  if (All.size() == 1 && Facts.IsFromClause)
    Item.emplace(All[0]);
  Names.addItem(Item ? Item->Item.Text : Name, Stack);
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
  for (const Spelling &Here : Names.itemsAt(withTop(To, Where)))
    if (Begun.size() < MaxItems)
      Begun.emplace_back(&Ways.guess())
          ->insertDirective(At, fmt::format("{}{}){}", Start, Here.Text, Clauses));
  return Begun;
}

} // namespace ompxray
