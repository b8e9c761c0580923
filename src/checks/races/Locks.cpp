#include "checks/races/Locks.h"

#include <algorithm>

namespace ompxray::races {

void LockSet::assign(std::span<const Address> Held, Lists &Known) {
  // The ordered regions of a loop count as a lock at null.
  const auto Key = [](Address Lock) { return (Lock + 1) * (Flags + 1); };
  Word &= Reduction;
  if (Held.empty())
    return;
  if (std::ranges::count(Held, Held[0]) == std::ssize(Held)) {
    Word |= Key(Held[0]);
    return;
  }
  std::vector<Address> List(Held.size());
  std::ranges::transform(Held, List.begin(), Key);
  std::ranges::sort(List);
  List.erase(std::unique(List.begin(), List.end()), List.end());
  Word |= addressOf(&*Known.lock()->insert(std::move(List)).first) | IsList;
}

std::span<const Address> LockSet::locks(Address &Alone) const {
  Alone = Word & ~Flags;
  if (Word & IsList)
    return *pointerTo<const std::vector<Address>>(Alone);
  return {&Alone, Alone ? 1U : 0U};
}

bool LockSet::intersects(LockSet Other) const {
  Address Own = 0, Others = 0;
  return (combines() && Other.combines()) ||
         std::ranges::any_of(locks(Own),
                             [All = Other.locks(Others)](Address Lock) {
                               return std::ranges::binary_search(All, Lock);
                             });
}

bool LockSet::isWithin(LockSet Other) const {
  Address Own = 0, Others = 0;
  return combines() <= Other.combines() &&
         std::ranges::includes(Other.locks(Others), locks(Own));
}

} // namespace ompxray::races
