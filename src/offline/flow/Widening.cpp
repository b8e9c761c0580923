#include "offline/flow/Widening.h"

#include <algorithm>

namespace ompxray::flow {

void Widening::apply(Values &Pool, Memory &Store) const {
  for (const Change &Known : Changes) {
    const Value *First = Known.Of->valueAt(Store.now());
    const bool WasPointer = First && First->isPointer();
    if (Known.Targets.empty() && !WasPointer) {
      Store.set(*Known.Of, Pool.symbol());
      continue;
    }
    Value Any = WasPointer ? *First
                           : Value{.What = Value::Kind::Pointer,
                                   .Offset = Pool.number(0),
                                   .Length = Pool.anything(),
                                   .MayBeNull = true};
    for (Cell *Target : Known.Targets)
      if (!std::ranges::count(Any.Targets, Target))
        Any.Targets.push_back(Target);
    Any.Offset = Known.Moves ? Pool.anything() : Any.Offset;
    Any.Length = Known.Resizes ? Pool.anything() : Any.Length;
    Any.Origin = nullptr;
    Any.MayBeNull |= Known.MayBeNull;
    Any.IsOld |= Known.IsOld;
    Store.set(*Known.Of, Pool.pointer(std::move(Any)));
  }
}

bool Widening::learn(Values &Pool, const Memory &Store, Time Head) {
  bool HasGrown = false;
  for (Cell *Changed : Store.changedSince(Head)) {
    const Value *First = Changed->valueAt(Head),
                *Last = Changed->valueAt(Store.now());
    if (First == Last || !Last)
      continue;
    const auto [Entry, IsNew] = Indices.try_emplace(Changed, Changes.size());
    if (IsNew)
      Changes.push_back({Changed});
    Change &Known = Changes[Entry->second];
    const Change Before = Known;
    for (Cell *Target : Last->Targets) {
      if (!std::ranges::count(Known.Targets, Target))
        Known.Targets.push_back(Target);
      Known.IsOld |= Last->IsOld || Target->Of.Born >= Head;
    }
    if (First && First->isPointer()) {
      Known.MayBeNull |= !Last->isPointer() || Last->MayBeNull;
      Known.Moves |=
          Last->isPointer() && !Pool.areEqual(First->Offset, Last->Offset);
      Known.Resizes |=
          Last->isPointer() && !Pool.areEqual(First->Length, Last->Length);
    }
    HasGrown |= IsNew || Known != Before;
  }
  return HasGrown;
}

} // namespace ompxray::flow
