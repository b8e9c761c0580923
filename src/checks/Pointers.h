// Judges the pointers among a construct's arguments.
#pragma once

#include "checks/BadPointer.h"
#include "checks/CheckContext.h"

namespace ompxray {

/// False for the usual argument, which is settled without any lookup.
inline bool needsJudging(const Launch &L, const Argument &Item) {
  if (Item.PassedAs == Route::Storage)
    return L.On.hostAccess() == HostAccess::Missing && Item.Used &&
           !Item.Target;
  if (!isPointer(Item.PassedAs) || !Item.Value || Item.Target)
    return false;
  return Item.PassedAs != Route::Word || couldBeAddress(Item.Value);
}

/// The kind of finding for a pointer that a kernel cannot use.
FindingKind kindFor(const PointerFacts &Facts, FindingKind IfHostPointer);

/// The excuses that hold however the pointer reaches the kernel.
Downgrade generalExcuse(CheckContext &Ctx, const Launch &L,
                        const PointerFacts &Facts);

/// Facts are those of the argument's value. Empty when the pointer is fine.
std::optional<BadPointer> judge(CheckContext &Ctx, const Launch &L,
                                std::size_t Index, const PointerFacts &Facts);

} // namespace ompxray
