#include "checks/waste/Tallies.h"

namespace ompxray::waste {

FindingKind kindOf(WasteReason Reason) {
  return Reason <= WasteReason::SentAgain      ? FindingKind::RedundantTransfer
         : Reason <= WasteReason::UnreadOnHost ? FindingKind::UnusedTransfer
         : Reason == WasteReason::Reallocated  ? FindingKind::RepeatedAllocation
         : Reason == WasteReason::Untouched    ? FindingKind::UnusedMapping
                                               : FindingKind::OversizedSection;
}

void addShare(WastedWork &To, const WasteShare &More) {
  if (const auto Same =
          std::ranges::find(To.Shares, More.Index, &WasteShare::Index);
      Same == To.Shares.end())
    To.Shares.push_back(More);
  else
    Same->Wasted += More.Wasted;
}

void Tallies::countCallers(const Copy &Made, std::vector<Address> Stack) {
  constexpr std::size_t MaxStacks = 64;
  // An empty one would be taken from the stack of whoever words it.
  Stack.resize(std::max<std::size_t>(Stack.size(), 1));
  if (auto &Stacks = Items[{Made.At, Made.Name}].Stacks;
      Stacks.size() < MaxStacks || Stacks.contains(Stack))
    ++Stacks[std::move(Stack)];
}

WastedWork &Tallies::add(WasteReason Reason, const Copy &Subject, Cost Wasted) {
  WastedWork &Sum = Items[{Subject.At, Subject.Name}]
                        .ByReasonAndDirection[{Reason, Subject.ToDevice}];
  Sum.DeviceNumber = Subject.DeviceNumber;
  Sum.Data = Subject.data();
  Sum.IsBlock = Subject.IsBlock;
  Sum.Wasted += Wasted;
  addShare(Sum, {.Index = Subject.Recorded, .Wasted = Wasted});
  return Sum;
}

void Tallies::addCopy(WasteReason Reason, const Copy &Wasted) {
  ++add(Reason, Wasted, Wasted.cost()).WastedCopies;
  NewCopies.push_back({nameOf(kindOf(Reason)), Wasted.Name, Wasted.DeviceNumber,
                       Wasted.Target.Size, Wasted.Start, Wasted.Seconds});
}

std::vector<WastedWork> Tallies::all(const AccessRecord &Record) const {
  std::vector<WastedWork> Found;
  for (const auto &[Key, Own] : Items)
    for (const auto &[Why, Sum] : Own.ByReasonAndDirection) {
      WastedWork &Next = Found.emplace_back(Sum);
      Next.Where = *Key.first;
      if (!Own.Stacks.empty())
        Next.Where.Stack =
            std::ranges::max_element(Own.Stacks, {}, [](const auto &Calls) {
              return Calls.second;
            })->first;
      std::erase_if(Next.Shares, [&Record](const WasteShare &Part) {
        return Part.Index >= Record.Allocations.size();
      });
      for (WasteShare &Part : Next.Shares)
        Part.Of = Record.Allocations[Part.Index];
      Next.Name = Key.second;
      Next.Reason = Why.first;
      Next.Copies = Own.Copies[Why.second];
    }
  return Found;
}

} // namespace ompxray::waste
