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

/// Guess: bytes that still hold the poison have not been written. If code that
/// was not rebuilt stores that very pattern, a read of it is reported as
/// uninitialized.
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

/// The word with a group's blank bits, and the place of the first.
struct BlankBits {
  uint32_t &Word;
  unsigned Shift;

  uint32_t units() const { return peek(Word) >> Shift & 0xffff; }
};

inline BlankBits blankBitsOf(const Section &Around, const uint32_t &State) {
  const uint64_t Lines = (Around.End - Around.Begin + Around.States.skew() +
                          LineSize - 1) /
                         LineSize,
                 Groups =
                     (Lines * LineSize >> Around.States.shift()) / GroupUnits;
  auto *First = pointerTo<uint32_t>(Around.States.groups());
  const uint64_t Group = &State - First;
  return {First[Groups + Group / 2], static_cast<unsigned>(Group % 2) * 16};
}

/// The units of a group that hold no value. One blank unit can look like poison
/// by chance, so a foreign write to any of them clears them all.
inline uint32_t uninitializedUnits(const Section &Around, uint32_t &State,
                                   uint64_t GroupBegin) {
  const uint32_t Units = unitsIn(peek(State), Uninitialized);
  if (!Units)
    return 0;
  const BlankBits Bits = blankBitsOf(Around, State);
  const uint32_t Blank = Units & Bits.units();
  if (!Blank || isPoisoned(Around, GroupBegin, Blank))
    return Units;
  // Unless it was a rebuilt thread, which changes the state first.
  const uint32_t Now = unitsIn(peek(State), Uninitialized),
                 StillBlank = Now & Bits.units();
  if (StillBlank != Blank)
    return isPoisoned(Around, GroupBegin, StillBlank) ? Now : Now & ~StillBlank;
  __atomic_fetch_and(&State, ~(Blank << 16), __ATOMIC_RELAXED);
  return Now & ~Blank;
}

/// How many words have any of a group's Units.
inline unsigned wordsAmong(Shadow States, uint32_t Units) {
  return __builtin_popcount(
      States.shift() ? Units
                     : (Units | Units >> 1 | Units >> 2 | Units >> 3) & 0x1111);
}

struct UnsetBytes {
  /// A bit for each byte.
  uint32_t Mask = 0;
  /// An unset value has been stored in some of them.
  bool WereStored = false;
};

/// For up to BytesInToken bytes.
inline UnsetBytes unsetBytesIn(const Section &Around, uint64_t At,
                               uint64_t Size) {
  UnsetBytes Found;
  forEachGroup(
      Around, At, Size, [&](uint32_t &State, uint32_t Units, uint64_t Begin) {
        if (!(Units & unitsIn(peek(State), Uninitialized)))
          return;
        Units &= uninitializedUnits(Around, State, Begin);
        Found.WereStored |= (Units & ~blankBitsOf(Around, State).units()) != 0;
#pragma nounroll
        for (unsigned Byte = 0; Byte < Size; ++Byte)
          if (const uint64_t Unit =
                  (At + Byte - Begin) >> Around.States.shift();
              Unit < GroupUnits && (Units >> Unit & 1))
            Found.Mask |= 1U << Byte;
      });
  return Found;
}

/// Guess: a wide read may take in padding or a member that goes unused, so it
/// counts only if half of its words are stale; two words are one number. A
/// stale member among more current ones is missed.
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

/// Makes later reads of this kernel look at the states. A section that is
/// indexed from outside itself is listed twice.
inline void announceBadUnits(const Table &Known, const Section &Around) {
  const auto Announce = [](const Section &Listed) {
    auto &Entry = const_cast<Section &>(Listed);
    post(Entry.States.Bits,
         (Entry.States.Bits & ~Shadow::AllWritten) | uint64_t{1} << 63);
    post(Entry.QuietEnd, uint64_t{0});
  };
  Announce(Around);
#pragma nounroll
  for (const Sections &Level : Known.Levels)
#pragma nounroll
    for (uint64_t Index = 0; Index < Level.Shifted.Count; ++Index)
      if (Level.Shifted.First[Index].Begin == Around.Begin)
        Announce(Level.Shifted.First[Index]);
}

/// An unset value has been stored there.
inline void markUninitialized(const Table &Known, const Section &Around,
                              uint64_t At, uint64_t Size) {
  if (!Around.States.hasBadUnits())
    announceBadUnits(Known, Around);
  forEachGroup(Around, At, Size,
               [&](uint32_t &State, uint32_t Units, uint64_t) {
                 const BlankBits Bits = blankBitsOf(Around, State);
                 __atomic_fetch_and(&Bits.Word, ~(Units << Bits.Shift),
                                    __ATOMIC_RELAXED);
                 __atomic_fetch_or(&State, bitsOf(Units), __ATOMIC_RELAXED);
               });
  noteTouched(Known, Around, At);
}

} // namespace ompxray::device
