// Finds the section that a pointer came from.
#pragma once

#include "Notes.h"
#include "Target.h"

namespace ompxray::device {

using namespace layout;

#ifdef OMPXRAY_CHECKS_IN_LIBRARY
/// One copy of the checks serves all devices.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local const Table *CurrentTable =
    nullptr;
#else
extern "C" const Table *const CurrentTable asm("__ompxray_table");
#endif

/// Stands in for a section, and every access leaves it.
inline constexpr Section Unknown{};
/// While a trace is made, for whichever section the base is in.
inline constexpr Section TracedSection{1, 1, {}, 0, 0, Policy::Allow, 0};
inline constexpr Section HostMemory{0, 0, {}, 0, 0, Policy::Report, 0};

inline constexpr uint64_t LowestAddress = 1 << 16;

inline bool holds(const Section &Around, uint64_t At, uint64_t Size) {
  return At >= Around.Begin && At < Around.End && Size <= Around.End - At;
}

/// The last section of a sorted list whose Key is not above Value, or null.
inline const Section *lastUpTo(SectionList List, uint64_t Section::*Key,
                               uint64_t Value) {
  if (!List.Count || List.First->*Key > Value)
    return nullptr;
  while (List.Count > 1) {
    const uint64_t Half = List.Count / 2;
    if (List.First[Half].*Key <= Value)
      List.First += Half;
    List.Count -= Half;
  }
  return List.First;
}

inline const Section *sectionAt(const Table &Known, uint64_t At) {
#pragma nounroll
  for (const Sections &Level : Known.Levels)
    if (const Section *Found = lastUpTo(Level.ByBegin, &Section::Begin, At);
        Found && At < Found->End)
      return Found;
  return nullptr;
}

/// The first section of an unsorted list that holds At, or null.
inline const Section *firstAround(SectionList List, uint64_t At) {
#pragma nounroll
  for (uint64_t Index = 0; Index < List.Count; ++Index)
    if (holds(List.First[Index], At, 1))
      return &List.First[Index];
  return nullptr;
}

/// The section that a kernel has moved this pointer out of, or null.
inline const Section *homeOfStray(const Table &Known, uint64_t Pointer) {
  const uint64_t Begin = noteOn(Known, strayKey(Pointer));
  return Begin ? sectionAt(Known, Begin) : nullptr;
}

/// Host and GPU memory do not share 2 MiB of address space, so one sighting
/// speaks for so much. Never 0.
inline uint64_t regionOf(uint64_t Address) { return (Address >> 21) + 1; }

/// Null for a base that is nothing to the table.
inline const Section *listedFor(const Table &Known, uint64_t Base) {
#pragma nounroll
  for (const Sections &Level : Known.Levels)
    if (const Section *Shifted = lastUpTo(Level.Shifted, &Section::Base, Base);
        Shifted && Shifted->Base == Base)
      return Shifted;
  const Section *Around = sectionAt(Known, Base);
  return Around ? Around : firstAround(Known.Special, Base);
}

inline const Section *hostObjectAt(const Table &Known, uint64_t Inside) {
  return !IsGpu && Known.HostObjectAt ? Known.HostObjectAt(Inside) : nullptr;
}

/// Never null.
inline const Section *originOf(const Table &Known, uint64_t Base,
                               uint32_t Flags) {
  if (const Section *Listed = listedFor(Known, Base))
    return Listed->Use == Policy::Allow && !Listed->Base ? &Everything : Listed;
  if (Known.SharesHostMemory && Base >= LowestAddress) {
    const Section *Object = hostObjectAt(Known, Base);
    return Object ? Object : &Everything;
  }
  if (Base < LowestAddress || (Flags & BaseIsLink))
    return &Unknown;
  if (Flags & BaseIsGlobal)
    return &Everything;
  if (const Section *Home = homeOfStray(Known, Base))
    return Home;
  if (!IsGpu)
    return Known.IsHostMemory(Base) ? &HostMemory : &Everything;
  const uint64_t Region = regionOf(Base);
  return peek(Known.Shared->Familiar[Region % FamiliarSlots]) == Region
             ? &Everything
             : &Unknown;
}

/// The section that an access outside its base's own may rightly be in, or
/// null. One address can be the base of several.
inline const Section *otherOriginOf(const Table &Known, uint64_t Base,
                                    uint64_t At, uint64_t Size,
                                    uint32_t Flags) {
#pragma nounroll
  for (const Sections &Level : Known.Levels)
    for (const Section *Shifted = lastUpTo(Level.Shifted, &Section::Base, Base);
         Shifted && Shifted >= Level.Shifted.First && Shifted->Base == Base;
         --Shifted)
      if (holds(*Shifted, At, Size))
        return Shifted;
  // A shifted base often lies in a neighbour, which gives it no right there.
  const auto MayStemFrom = [=](const Section &Other) {
    return Base == Other.Begin ||
           ((Flags & BaseIsDerived) && holds(Other, Base, 1));
  };
  const Section *Hit = sectionAt(Known, At);
  if (!Hit && Known.SharesHostMemory && Base >= LowestAddress) {
    // A pointer that is not the start of its object may be another's, shifted.
    const Section *Own = originOf(Known, Base, Flags);
    Hit = IsGpu ? firstAround(Known.Special, At) : hostObjectAt(Known, At);
    return Base != Own->Begin && Hit && Hit->Use == Policy::Allow &&
                   holds(*Hit, At, Size)
               ? &Everything
               : nullptr;
  }
  if (!Hit) {
    Hit = firstAround(Known.Special, At);
    return Hit && Hit->Use == Policy::Allow && MayStemFrom(*Hit) ? &Everything
                                                                 : nullptr;
  }
  if (!holds(*Hit, At, Size))
    return nullptr;
  const Section *Own = listedFor(Known, Base);
  if (MayStemFrom(*Hit) || !Own || Own->Use != Policy::Allow ||
      Hit == homeOfStray(Known, Base))
    return Hit;
  // The program can shift an address that it has into the middle of anything.
  if (Hit->HasEscaped && Base != Own->Begin && Base != Own->Base)
    return Hit;
  // An end pointer, or one that lets indices start at 1. The start of a small
  // neighbour is not that: libgomp puts sections right next to each other.
  const bool IsAtEdge = Base + LineSize >= Hit->Begin && Base <= Hit->End &&
                        (Base != Own->Begin || Base > Hit->Begin);
  const bool IsTowardsBase = (Base >= Hit->Base && Base < Hit->Begin) ||
                             (Base <= Hit->Base && Base >= Hit->End);
  return (Flags & BaseIsDerived) && (IsAtEdge || IsTowardsBase) ? Hit : nullptr;
}

} // namespace ompxray::device
