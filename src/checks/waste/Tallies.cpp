#include "checks/waste/Tallies.h"

namespace ompxray::waste {

FindingKind kindOf(WasteReason Reason) {
  return Reason <= WasteReason::SentAgain      ? FindingKind::RedundantTransfer
         : Reason <= WasteReason::UnreadOnHost ? FindingKind::UnusedTransfer
         : Reason == WasteReason::Reallocated  ? FindingKind::RepeatedAllocation
         : Reason == WasteReason::Untouched    ? FindingKind::UnusedMapping
                                               : FindingKind::OversizedSection;
}

void Tallies::setCallers(const Copy &Made, std::vector<Address> Stack) {
  // A stack that could not be read is not asked for again.
  Stack.resize(std::max<std::size_t>(Stack.size(), 1));
  Items[{Made.At, Made.Name}].Stack = std::move(Stack);
}

WastedWork &Tallies::add(WasteReason Reason, const Copy &Subject, Cost Wasted) {
  WastedWork &Sum = Items[{Subject.At, Subject.Name}]
                        .ByReasonAndDirection[{Reason, Subject.ToDevice}];
  Sum.DeviceNumber = Subject.DeviceNumber;
  Sum.Data = Subject.data();
  Sum.IsBlock = Subject.IsBlock;
  Sum.Wasted += Wasted;
  return Sum;
}

void Tallies::addCopy(WasteReason Reason, const Copy &Wasted) {
  ++add(Reason, Wasted, Wasted.cost()).WastedCopies;
  NewCopies.push_back({nameOf(kindOf(Reason)), Wasted.Name, Wasted.DeviceNumber,
                       Wasted.Target.Size, Wasted.Start, Wasted.Seconds});
}

std::vector<WastedWork> Tallies::all() const {
  std::vector<WastedWork> Found;
  for (const auto &[Key, Own] : Items)
    for (const auto &[Why, Sum] : Own.ByReasonAndDirection) {
      WastedWork &Next = Found.emplace_back(Sum);
      Next.Where = *Key.first;
      Next.Where.Stack = Own.Stack;
      Next.Name = Key.second;
      Next.Reason = Why.first;
      Next.Copies = Own.Copies[Why.second];
    }
  return Found;
}

} // namespace ompxray::waste
