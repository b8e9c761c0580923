#include "checks/pointers/ArgumentParts.h"

#include <algorithm>

namespace ompxray {
namespace {

bool isListedMember(const Argument &Part) {
  return Part.PassedAs == Route::Storage && !Part.Attached;
}

} // namespace

ArgumentParts::ArgumentParts(const Launch &L, const Argument &Whole,
                             bool IsMember)
    : Whole(Whole), IsMember(IsMember) {
  const Argument *First = &Whole + 1;
  const Argument *End = L.Arguments.data() + L.Arguments.size();
  Parts = {First, std::find_if(First, End, [](const Argument &Item) {
             return Item.Position != Argument::None;
           })};
}

bool ArgumentParts::includes(Address Slot) const {
  bool ListsMembers = false;
  for (const Argument &Part : Parts) {
    if (Part.Parent != Whole.Ordinal)
      continue;
    if (Part.Attached ? Part.Base == Slot
                      : isListedMember(Part) &&
                            AddressRange{Part.Value, Part.Size}.contains(Slot))
      return true;
    ListsMembers |= isListedMember(Part) || Part.Attached;
  }
  return !ListsMembers;
}

bool ArgumentParts::names(Address Slot) const {
  const auto IsSlot = [Slot](const Argument &Item) {
    return isListedMember(Item) && Item.Value == Slot &&
           Item.Size == sizeof(void *);
  };
  return (IsMember && IsSlot(Whole)) || std::ranges::any_of(Parts, IsSlot);
}

const Argument *ArgumentParts::captureAt(Address Slot) const {
  const auto Found = std::ranges::find_if(Parts, [Slot](const Argument &Part) {
    return isCapture(Part.PassedAs) && Part.Base == Slot;
  });
  return Found == Parts.end() ? nullptr : &*Found;
}

} // namespace ompxray
