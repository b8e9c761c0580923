#include "offline/port/Alignment.h"

#include "offline/port/Mapping.h"

#include <algorithm>

namespace ompxray::port {
namespace {

/// The offsets of the first and the last statement, which all chains of calls
/// share.
using Range = std::pair<std::size_t, std::size_t>;

Range rangeOf(const Lifetime &During) {
  return {During.First->Of->Where.Begin, During.Last->Of->Where.Begin};
}

/// With the nearest statements on both sides that read a clock, unless others
/// that launch kernels come first.
Range withClocks(const Step &Block, Range Own) {
  const auto Launches = [](const auto &Self, const Step &Run) -> bool {
    return Run.Kernel || std::ranges::any_of(Run.Parts, [&](const auto &Part) {
             return Self(Self, *Part);
           });
  };
  const Step *Start = nullptr;
  for (const auto &Part : Block.Parts) {
    const std::size_t At = Part->Of->Where.Begin;
    if (Part->In != Block.In || (Own.first <= At && At <= Own.second))
      continue;
    const bool Offloads = Launches(Launches, *Part);
    if (At < Own.first)
      Start = Offloads ? nullptr : Part->ReadsClock ? Part.get() : Start;
    else if (Offloads || !Start)
      break;
    else if (Part->ReadsClock)
      return {Start->Of->Where.Begin, At};
  }
  return Own;
}

void widen(Ground &On, Lifetime &During, Range Wanted) {
  const Step &Block = *During.First->Parent;
  const auto PartAt = [&Block](std::size_t At) -> const Step * {
    for (const auto &Part : Block.Parts)
      if (Part->In == Block.In && Part->Of->Where.Begin == At &&
          Part->Of->Where.size())
        return Part.get();
    return nullptr;
  };
  const Step *First = PartAt(Wanted.first), *Last = PartAt(Wanted.second);
  const auto CountUses = [&During](const Lifetime &Tried) {
    std::size_t Count = 0;
    for (const Array *Data : During.Own)
      for (const auto *Uses : {&Data->OnHost, &Data->OnDevice})
        Count += std::ranges::count_if(*Uses, [&Tried](const Access *Use) {
          return Tried.holds(Use->At);
        });
    return Count;
  };
  for (const auto &[From, To] :
       {std::pair(First, Last), {First, During.Last}, {During.First, Last}}) {
    if (!From || !To)
      continue;
    Mapped Wider = mapAround(On, During.Own, *From, *To, {});
    if (auto *Made = std::get_if<Lifetime>(&Wider);
        Made && CountUses(*Made) == CountUses(During) &&
        !(During.isClause() && (From != First || To != Last))) {
      During = std::move(*Made);
      return;
    }
  }
}

} // namespace

void align(Ground &On, std::span<Lifetime *const> All) {
  std::map<Written, std::vector<Lifetime *>> ByBlock;
  for (Lifetime *Next : All)
    if (Next->Last && Next->Borrowed.empty() &&
        Next->First->Parent->Of->TakesDirectives &&
        !(Next->isClause() &&
          std::ranges::any_of(Next->Own, [](const Array *Data) {
            return !Data->Maps.empty();
          })))
      ByBlock[Written(*Next->First->Parent)].push_back(Next);
  for (auto &[Block, Some] : ByBlock) {
    std::ranges::sort(Some, {},
                      [](const Lifetime *Next) { return rangeOf(*Next); });
    for (auto First = Some.begin(), End = First; First != Some.end();
         First = End) {
      Range Hull = rangeOf(**First);
      for (; End != Some.end() && rangeOf(**End).first <= Hull.second; ++End)
        Hull.second = std::max(Hull.second, rangeOf(**End).second);
      Hull = withClocks(*(*First)->First->Parent, Hull);
      for (Lifetime *Next : std::span(First, End))
        if (rangeOf(*Next) != Hull)
          widen(On, *Next, Hull);
    }
  }
}

} // namespace ompxray::port
