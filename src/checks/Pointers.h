// Judges the pointers among a construct's arguments.
#pragma once

#include "checks/Evidence.h"
#include "checks/Suspect.h"

namespace ompxray {

/// False for the usual argument, which is settled without any lookup.
inline bool needsJudging(const Launch &Within, const Argument &Item) {
  if (Item.How == Route::Storage)
    return Within.On.hostAccess() == HostAccess::Missing && Item.Used &&
           !Item.Target;
  if (!isPointer(Item.How) || !Item.Value || Item.Target)
    return false;
  return Item.How != Route::Word || couldBeAddress(Item.Value);
}

/// The kind of finding for a pointer that a kernel cannot use.
FindingKind kindFor(const PointerFacts &Facts, FindingKind IfHostPointer);

/// The excuses that hold however the pointer reaches the kernel.
Excuse generalExcuse(Evidence &Known, const Launch &Within,
                     const PointerFacts &Facts);

/// Facts are those of the argument's value. Empty when the pointer is fine.
std::optional<Suspect> judge(Evidence &Known, const Launch &Within,
                             std::size_t Index, const PointerFacts &Facts);

} // namespace ompxray
