#include "checks/races/Footprint.h"

#include <map>

namespace ompxray::races {
namespace {

using Part = Footprint::Part;

Address shiftOf(const Allocation &Holder) {
  return Holder.isBlock() ? 0 : Holder.Target - Holder.Host;
}

bool conflict(const Part &First, const Part &Second) {
  return (First.How->Writes || Second.How->Writes) &&
         !(First.How->IsAtomic && Second.How->IsAtomic) &&
         First.Holder->Device == Second.Holder->Device &&
         First.Holder->isBlock() == Second.Holder->isBlock();
}

bool isKeptApart(const Footprint &Kernel, const Footprint &Copy,
                 AddressRange Bytes) {
  return Copy.ChangesReferences &&
         std::ranges::any_of(Kernel.Held, [Bytes](AddressRange Section) {
           return Section.overlaps(Bytes);
         });
}

/// Calls Visit for parts of First and Second that overlap. Of the parts with
/// the same kind of access, it tries only the one that reaches farthest.
void forEachOverlap(const Footprint &First, const Footprint &Second,
                    auto Visit) {
  std::array<std::array<const Part *, 4>, 2> Farthest{};
  for (std::array Left{std::span(First.Parts), std::span(Second.Parts)};
       !Left[0].empty() || !Left[1].empty();) {
    const bool IsSecond =
        Left[0].empty() ||
        (!Left[1].empty() && Left[1][0].Bytes.Begin < Left[0][0].Bytes.Begin);
    const Part *Next = Left[IsSecond].data();
    Left[IsSecond] = Left[IsSecond].subspan(1);
    for (const Part *Other : Farthest[!IsSecond])
      if (Other && Other->Bytes.overlaps(Next->Bytes))
        Visit(IsSecond ? *Other : *Next, IsSecond ? *Next : *Other);
    const Part *&Own =
        Farthest[IsSecond][Next->How->Writes * 2 + Next->How->IsAtomic];
    if (!Own || Own->Bytes.end() < Next->Bytes.end())
      Own = Next;
  }
}

} // namespace

RacingAccess describeSite(const layout::RaceSite &Site) {
  const auto Has = [&Site](layout::RaceFlag Flag) {
    return (Site.Flags & Flag) != 0;
  };
  RacingAccess How{.Writes = Has(layout::RaceWrites),
                   .IsAtomic = Has(layout::RaceAtomic),
                   .StoresConstant = Has(layout::RaceStoresConstant),
                   .Updates = Has(layout::RaceUpdates),
                   .Captures = Has(layout::RaceCaptures),
                   .Operator = Site.Operator,
                   .HasFixedAddress = Has(layout::RaceFixedAddress),
                   .Size = Site.Size};
  for (const layout::Source *Frame = Site.Where; Frame; Frame = Frame->Caller)
    How.Where.push_back({Frame->File,
                         layout::lineIn(Frame->Line),
                         Frame->Function,
                         {},
                         layout::columnIn(Frame->Line)});
  return How;
}

void Footprint::add(AddressRange Target,
                    std::shared_ptr<const Allocation> Holder,
                    std::shared_ptr<const RacingAccess> How,
                    std::optional<std::uint64_t> Value) {
  const AddressRange Bytes{Target.Begin - shiftOf(*Holder), Target.Size};
  Parts.push_back({Bytes, std::move(Holder), std::move(How), Value});
}

void Footprint::sort() {
  std::ranges::sort(Parts, {},
                    [](const Part &Each) { return Each.Bytes.Begin; });
}

std::vector<ConstructRace> conflictsBetween(const Footprint &First,
                                            const Footprint &Second) {
  std::map<Address, ConstructRace> ByHolder;
  forEachOverlap(First, Second, [&](const Part &Own, const Part &Other) {
    const AddressRange Common = Own.Bytes.intersection(Other.Bytes);
    if (!conflict(Own, Other) || isKeptApart(First, Second, Common) ||
        isKeptApart(Second, First, Common))
      return;
    const bool IsSame = Own.Value && Own.Value == Other.Value;
    const auto Known = ByHolder.find(Own.Holder->Target);
    if (Known != ByHolder.end() && (IsSame || !Known->second.WritesSameValue))
      return;
    ByHolder[Own.Holder->Target] = {
        .Holder = *Own.Holder,
        .Bytes = {Common.Begin + shiftOf(*Own.Holder),
                  std::min(Common.Size,
                           std::max({Own.How->Size, Other.How->Size,
                                     std::uint64_t{1}}))},
        .First = {*Own.How, First.Construct},
        .Second = {*Other.How, Second.Construct},
        .WritesSameValue = IsSame};
  });
  std::vector<ConstructRace> Found;
  Found.reserve(ByHolder.size());
  for (auto &[Target, Race] : ByHolder)
    Found.push_back(std::move(Race));
  return Found;
}

} // namespace ompxray::races
