#include "frontends/libomptarget/abi/ItemWalk.h"

namespace ompxray {

void ItemWalk::start(std::span<const RawMapItem> NewItems, Order NewDirection) {
  Items = NewItems;
  Direction = NewDirection;
  Passed = ComponentsPassed = 0;
  Components.clear();
}

std::optional<ItemWalk::Step> ItemWalk::next() {
  while (ComponentsPassed < Components.size()) {
    const std::size_t Index = Direction == Order::Forward
                                  ? ComponentsPassed
                                  : Components.size() - 1 - ComponentsPassed;
    ++ComponentsPassed;
    if (Components[Index].usesTable())
      return Step{Components[Index], true, Index == 0};
  }
  for (; Passed < Items.size(); ++Passed) {
    const RawMapItem &Item = upcoming();
    if (!Item.usesTable())
      continue;
    if (Item.HasMapper)
      break;
    ++Passed;
    return Step{Item};
  }
  return std::nullopt;
}

const RawMapItem *ItemWalk::passMapperItem() {
  Components.clear();
  ComponentsPassed = 0;
  if (Passed == Items.size())
    return nullptr;
  const RawMapItem &Item = upcoming();
  ++Passed;
  return &Item;
}

} // namespace ompxray
