#include "offline/fixes/CopyRepair.h"

#include "source/Tokens.h"
#include "support/Demangle.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using When = PlannedCopy::When;

Obstacle obstacleIn(const FlowAnswer &Answer) {
  switch (Answer.Doubt) {
  case FlowDoubt::None:
    break;
  case FlowDoubt::OutlivesRoot:
  case FlowDoubt::NotFollowed:
    return Obstacle::NotFollowed;
  case FlowDoubt::ConditionalCode:
    return Obstacle::ConditionalCode;
  case FlowDoubt::DeferredWork:
    return Obstacle::HasDeferredWork;
  case FlowDoubt::PointerChanges:
    return Obstacle::PointerChanges;
  case FlowDoubt::OtherCallers:
    return Obstacle::OtherCallers;
  case FlowDoubt::MayReplaceValues:
    return Obstacle::BothHaveChanges;
  }
  return Answer.Missed.empty() ? Obstacle::None : Obstacle::NoPlace;
}

/// Whether the program, as it stands, can be right to miss those copies.
Obstacle intentIn(const FlowAnswer &Answer, bool HostMayBeSet) {
  if (Answer.ReadsUnusedSnapshot ||
      (HostMayBeSet && (Answer.UpdatesFirstValues ||
                        (Answer.ReadsFirstValues && Answer.FeedsOtherResults))))
    return Obstacle::MayMeanOldValues;
  return Answer.UsesUnsentValues &&
                 !std::ranges::all_of(Answer.Missed, &MissedCopy::IsToHost)
             ? Obstacle::MayMeanUnsent
             : Obstacle::None;
}

/// The storage of a list item that is to be written there.
std::string storageOfItem(const std::string &Text, const SourcePoint &Where) {
  const ListItem Parts = partsOfItem(Text);
  return Parts.Length ? elementsAt(Parts.Base, Where)
                      : storageAt(Parts.Base, Where);
}

} // namespace

CopyRepair::CopyRepair(Plan &Ways, const SourceDirective &Maps,
                       WrittenItem Item, Frames Stack)
    : Ways(Ways), Maps(Maps), Item(std::move(Item)) {
  // The code that the finding is about must be among that which is followed.
  const SourceStack Found = Ways.stack();
  for (const SourcePoint &Frame : Stack)
    if (Frame.File->Unit == Maps.At.File->Unit &&
        (Found.empty() ||
         std::ranges::count(Found, Frame.Function, &SourcePoint::Function)))
      Roots.push_back(Frame);
}

CopyRepair::CopyRepair(Plan &Ways, const MappedData &Data) : Ways(Ways) {
  if (const auto Own = Data.ownItem(); Data.Maps && Own) {
    const CopyRepair Same(Ways, *Data.Maps, *Own, Data.Stack);
    Maps = Same.Maps;
    Item = Same.Item;
    Roots = Same.Roots;
  } else if (Data.Facts.IsDeclareTarget && !Data.FindingStack.empty() &&
             Data.FindingStack.back().Function->IsMain) {
    Roots = {Data.FindingStack.back()};
    Item.Text =
        Roots[0].isFortran() ? withoutModule(Data.Facts.Item) : Data.Facts.Item;
    Item.Storage = normalized(Item.Text, Roots[0].isFortran());
  }
}

void CopyRepair::assume(const SourceDirective &In, const std::string &Type,
                        const std::string &Storage) {
  Assumed.push_back({In.Step, When::Within, Type, Storage});
}

void CopyRepair::seeRead(Frames Where) {
  for (const SourcePoint &Frame : Where)
    if (const Statement *Step = Frame.statements().back();
        !Frame.unit().ownEffectsOf(*Step).Offloads)
      SeenReads.insert(Step);
}

void CopyRepair::seeLaunch(const Place &Where) {
  if (const auto Launch = Ways.pointAt(Where))
    ConcurrentLoopsAreKernels =
        std::ranges::any_of(Launch->statements(), &Statement::IsConcurrent);
}

FlowAnswer CopyRepair::followWith(const std::vector<Addition> &Added) {
  std::vector<PlannedCopy> Copies = Assumed;
  for (const Addition &Next : Added)
    Copies.push_back(Next.Copy);
  FlowAnswer Answer{.Doubt = FlowDoubt::NotFollowed};
  for (const SourcePoint &Root : Roots) {
    Answer =
        followCopies({Root.unit(), *Root.Function, Maps ? Maps->Step : nullptr,
                      Item, Copies, SeenReads, ConcurrentLoopsAreKernels});
    if (Answer.Doubt != FlowDoubt::OutlivesRoot)
      break;
  }
  return Answer;
}

FlowAnswer CopyRepair::follow() { return followWith({}); }

Obstacle CopyRepair::obstacle() {
  const FlowAnswer Answer = follow();
  return Answer.Doubt == FlowDoubt::None && !Answer.Missed.empty()
             ? Obstacle::BothHaveChanges
             : obstacleIn(Answer);
}

std::optional<Spelling> CopyRepair::itemAt(const SourcePoint &To) const {
  if (Maps)
    return spellAt(Item.Text, Maps->At, To, Meaning::Item);
  // Only a function that names a global is sure to see it.
  return storageAt(Item.Text, To) == Item.Storage &&
                 To.unit().effectsOf(*To.Function).useOf(Item.Storage)
             ? std::optional(Spelling{Item.Text, true})
             : std::nullopt;
}

void CopyRepair::offerUpdate(const std::optional<Anchor> &At, bool IsToHost,
                             std::vector<Addition> &Into) const {
  const auto Here = At && At->lineStart() ? itemAt(At->point()) : std::nullopt;
  if (!At || !Here || !Here->IsSure)
    return;
  const char *Direction = IsToHost ? "from" : "to";
  std::string Text = fmt::format("target update {}({})", Direction, Here->Text);
  if (const Clause *Device = Maps ? (*Maps)->find("device") : nullptr) {
    const auto Number =
        Device->Items.size() == 1
            ? spellAt(Device->Items[0].Text, Maps->At, At->point())
            : std::nullopt;
    if (!Number || !Number->IsSure)
      return;
    Text += fmt::format(" device({})", Number->Text);
  }
  // The same words in the same function are the same storage.
  const bool IsAsMapped = Here->Text == Item.Text &&
                          (!Maps || At->In.Function == Maps->At.Function ||
                           !startsFromLocal(Item.Storage));
  Into.push_back(
      {{&At->beside(), At->IsAfter ? When::After : When::Before, Direction,
        IsAsMapped ? Item.Storage : storageOfItem(Here->Text, At->point())},
       [Where = *At, Text](FixBuilder &Way) {
         Way.insertDirective(Where, Text);
       }});
}

void CopyRepair::offerCopyBack(const Trail &Release, bool CopiesIn,
                               std::vector<Addition> &Into) const {
  const auto At = Ways.pointOf(Release[0]);
  const auto Whole = At ? itemAt(*At) : std::nullopt;
  if (!At || !Whole || !Whole->IsSure)
    return;
  const SourceDirective Unmaps{*At, Release[0].Step};
  const auto Old = Unmaps->itemOn(partsOfItem(Whole->Text).Base);
  // `from` would copy only if this is the last reference, and `delete` need not
  // be.
  if (!Old || Unmaps->mapTypeOf(Old->In) == "delete")
    return offerUpdate(anchorBeside(*At, *Unmaps.Step, Side::Before), true,
                       Into);
  const bool Sends = Unmaps->mapTypeOf(Old->In).starts_with("to") || CopiesIn;
  const std::string Type = Sends && !Unmaps->has("exit") ? "tofrom" : "from";
  Into.push_back(
      {{Unmaps.Step, When::Within, Type, Old->Item.Storage},
       [Unmaps, Item = *Old, Type, Text = Whole->Text](FixBuilder &Way) {
         Way.change(Unmaps, Item, Type,
                    normalized(Text) == normalized(Item.Item.Text)
                        ? Item.Item.Text
                        : Text);
       }});
}

// First beside the host code, and else beside the kernel.
std::vector<CopyRepair::Addition>
CopyRepair::offersFor(const MissedCopy &Missed, bool CopiesIn) const {
  std::vector<Addition> Offers;
  const bool IsToHost = Missed.IsToHost;
  if (!Missed.Release.empty()) {
    offerCopyBack(Missed.Release, CopiesIn, Offers);
    return Offers;
  }
  const Side OfHost = IsToHost ? Side::Before : Side::After,
             OfKernel = IsToHost ? Side::After : Side::Before;
  for (const OutlinedUnit::Site &Frame : IsToHost ? Missed.Read : Missed.Write)
    if (const auto At = Ways.pointOf(Frame)) {
      auto Place = anchorOfHostCode(*At, OfHost);
      // The condition of a branch that offloads.
      if (!Place && Frame.Step->What != Statement::Kind::Loop)
        Place = anchorBeside(*At, *Frame.Step, OfHost);
      offerUpdate(Place, IsToHost, Offers);
    }
  for (const OutlinedUnit::Site &Frame : IsToHost ? Missed.Write : Missed.Read)
    if (const auto At = Ways.pointOf(Frame))
      offerUpdate(anchorBeside(*At, *Frame.Step, OfKernel), IsToHost, Offers);
  return Offers;
}

Obstacle CopyRepair::complete(FixBuilder &Into, bool HostMayBeSet) {
  constexpr std::size_t MaxCopies = 24;
  FlowAnswer Answer = follow();
  // Data that was not mapped before had no old values.
  if (const Obstacle Intent = Assumed.empty() || Assumed[0].At != Maps->Step
                                  ? intentIn(Answer, HostMayBeSet)
                                  : Obstacle::None;
      Intent != Obstacle::None)
    return Intent;
  std::vector<Addition> Added;
  while (!Answer.Missed.empty() && Added.size() < MaxCopies) {
    std::vector<Addition> Offers = offersFor(Answer.Missed[0], HostMayBeSet);
    const auto New = std::ranges::find_if(Offers, [&](const Addition &Offer) {
      return !std::ranges::count(Added, Offer.Copy, &Addition::Copy);
    });
    if (New == Offers.end())
      break;
    Added.push_back(std::move(*New));
    Answer = followWith(Added);
  }
  // A later copy can make an earlier one needless.
  for (std::size_t Next = Added.size(); Answer.Missed.empty() && Next--;) {
    std::vector<Addition> Fewer = Added;
    Fewer.erase(Fewer.begin() + static_cast<std::ptrdiff_t>(Next));
    if (FlowAnswer Without = followWith(Fewer); Without.Missed.empty()) {
      Added = std::move(Fewer);
      Answer = std::move(Without);
    }
  }
  for (const Addition &Next : Added)
    Next.Make(Into);
  if (Answer.MayFetchUnset && HostMayBeSet && Maps)
    if (const auto Own = (*Maps)->itemOn(Item.parts().Base))
      Into.retype(*Maps, *Own,
                  (*Maps)->mapTypeOf(Own->In).ends_with("from") ? "tofrom"
                                                                : "to");
  return obstacleIn(Answer);
}

} // namespace ompxray
