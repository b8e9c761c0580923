// Reads and changes the states of a section's units.
#pragma once

#include "Lookup.h"

namespace ompxray::device {

/// Calls Visit(uint32_t &State, uint32_t Units, uint64_t GroupBegin) for each
/// group of a range inside Around.
template <class Visitor>
void forEachGroup(const Section &Around, uint64_t At, uint64_t Size,
                  Visitor Visit) {
  const uint64_t Origin = Around.Begin - Around.States.skew();
  const unsigned Shift = Around.States.shift();
  const uint64_t End = ((At - Origin + Size - 1) >> Shift) + 1;
#pragma nounroll
  for (uint64_t Unit = (At - Origin) >> Shift; Unit < End;) {
    const uint64_t Group = Unit / GroupUnits, Next = (Group + 1) * GroupUnits;
    Visit(pointerTo<uint32_t>(Around.States.groups())[Group],
          unitsOf(Unit, (End < Next ? End : Next) - Unit),
          Origin + (Group * GroupUnits << Shift));
    Unit = Next;
  }
}

inline bool isPoisoned(const Section &Around, uint64_t GroupBegin,
                       uint32_t Units) {
  const unsigned Shift = Around.States.shift();
#pragma nounroll
  for (unsigned Byte = 0; Byte < GroupUnits << Shift; ++Byte)
    if ((Units >> (Byte >> Shift) & 1) && holds(Around, GroupBegin + Byte, 1) &&
        peek(*pointerTo<uint8_t>(GroupBegin + Byte)) != PoisonByte)
      return false;
  return true;
}

/// The units of a group that nobody has written. One unit can look like poison
/// by chance, so a foreign write to any of them clears them all.
inline uint32_t uninitializedUnits(const Section &Around, uint32_t &State,
                                   uint64_t GroupBegin) {
  const uint32_t Units = unitsIn(peek(State), Uninitialized);
  if (!Units || isPoisoned(Around, GroupBegin, Units))
    return Units;
  // Unless it was a rebuilt thread, which changes the state first.
  if (const uint32_t Now = unitsIn(peek(State), Uninitialized); Now != Units)
    return isPoisoned(Around, GroupBegin, Now) ? Now : 0;
  __atomic_fetch_and(&State, ~(Units << 16), __ATOMIC_RELAXED);
  return 0;
}

/// How many words have any of a group's Units.
inline unsigned wordsAmong(Shadow States, uint32_t Units) {
  return __builtin_popcount(
      States.shift() ? Units
                     : (Units | Units >> 1 | Units >> 2 | Units >> 3) & 0x1111);
}

/// A wide read may take in padding or a member that goes unused, so it is bad
/// only if all of it is uninitialized.
inline bool isUninitialized(const Section &Around, uint64_t At, uint64_t Size) {
  bool All = true;
  forEachGroup(Around, At, Size,
               [&](uint32_t &State, uint32_t Units, uint64_t Begin) {
                 All = All && !(Units & ~unitsIn(peek(State), Uninitialized)) &&
                       !(Units & ~uninitializedUnits(Around, State, Begin));
               });
  return All;
}

/// For the same reason, half of its words must be stale. Two words are one
/// number.
inline bool isStale(const Section &Around, uint64_t At, uint64_t Size) {
  int64_t Surplus = 0;
  forEachGroup(
      Around, At, Size, [&](uint32_t &State, uint32_t Units, uint64_t) {
        Surplus +=
            int64_t{2} *
                wordsAmong(Around.States, unitsIn(peek(State), Stale) & Units) -
            wordsAmong(Around.States, Units);
      });
  return Surplus >= 0;
}

inline void noteTouched(const Table &Known, const Section &Around,
                        uint64_t At) {
  const uint64_t Chunk = (At - Around.Begin) / ChunkSize;
  const uint64_t Begin = Around.Begin + Chunk * ChunkSize;
  const unsigned Slot = (Around.FirstSlot + Chunk) % TouchedSlots;
  uint64_t &Noted = Known.Shared->Touched[Slot];
  if (peek(Noted) == Begin ||
      __atomic_exchange_n(&Noted, Begin, __ATOMIC_RELAXED) == Begin)
    return;
  post(Known.Out->Touched[Slot], Begin);
  post(Known.Out->TouchedGroups[Slot / SlotsInGroup], 1U);
  post(Known.Out->HasTouched, 1U);
}

inline void noteUse(const Section &Around, uint64_t At, uint64_t Size,
                    uint32_t Flags) {
  forEachGroup(
      Around, At, Size, [&](uint32_t &State, uint32_t Units, uint64_t) {
        GroupUse &Use = *pointerTo<GroupUse>(Around.States.useOf(
            (addressOf(&State) - Around.States.groups()) / sizeof State));
        if ((Flags & Reads) && (peek(State) & bitsOf(Units)))
          post(Use.Reads, uint8_t{1});
        if (Flags & Writes)
          post(Use.Writes, uint8_t{1});
      });
}

inline void markWritten(const Table &Known, const Section &Around, uint64_t At,
                        uint64_t Size) {
  forEachGroup(Around, At, Size,
               [&](uint32_t &State, uint32_t Units, uint64_t Begin) {
                 if (!(peek(State) & bitsOf(Units)))
                   return;
                 if (Units == 0xffff)
                   post(State, uint32_t{Written});
                 else
                   __atomic_fetch_and(&State, ~bitsOf(Units), __ATOMIC_RELAXED);
                 noteTouched(Known, Around, Begin < At ? At : Begin);
               });
}

/// The bits that any group of the range has, among those of its units.
inline uint32_t unionOfStates(const Section &Around, uint64_t At,
                              uint64_t Size) {
  const uint64_t Span = GroupUnits << Around.States.shift(),
                 Offset = At - Around.Begin + Around.States.skew();
  const uint64_t First = (Offset + Span - 1) / Span,
                 End = (Offset + Size) / Span;
  uint32_t All = 0;
  const auto AddPart = [&](uint64_t From, uint64_t Length) {
    if (Length)
      forEachGroup(Around, From, Length,
                   [&All](uint32_t &State, uint32_t Units, uint64_t) {
                     All |= peek(State) & bitsOf(Units);
                   });
  };
  if (First >= End) {
    AddPart(At, Size);
    return All;
  }
  AddPart(At, First * Span - Offset);
  AddPart(At + (End * Span - Offset), Offset + Size - End * Span);
  for (uint64_t Group = First; Group < End; ++Group)
    All |= pointerTo<uint32_t>(Around.States.groups())[Group];
  return All;
}

inline void markUninitialized(const Section &Around, uint64_t At,
                              uint64_t Size) {
  forEachGroup(Around, At, Size, [](uint32_t &State, uint32_t Units, uint64_t) {
    __atomic_fetch_or(&State, bitsOf(Units), __ATOMIC_RELAXED);
  });
}

} // namespace ompxray::device
