// Reads and changes the states of a section's words.
#pragma once

#include "Lookup.h"

namespace ompxray::device {

/// Calls Visit(uint32_t &State, uint32_t Words, uint64_t LineBegin) for each
/// line of a range inside Around.
template <class Visitor>
void forEachLine(const Section &Around, uint64_t At, uint64_t Size,
                 Visitor Visit) {
  const uint64_t Origin = Around.Begin - Around.States.skew();
#pragma nounroll
  for (uint64_t Offset = At - Origin, End = Offset + Size; Offset < End;) {
    const uint64_t Line = Offset / LineSize, Next = (Line + 1) * LineSize;
    Visit(pointerTo<uint32_t>(Around.States.lines())[Line],
          wordsOf(Offset, (End < Next ? End : Next) - Offset),
          Origin + Line * LineSize);
    Offset = Next;
  }
}

inline bool isPoisoned(const Section &Around, uint64_t LineBegin,
                       uint32_t Words) {
#pragma nounroll
  for (uint64_t Byte = 0; Byte < LineSize; ++Byte)
    if ((Words >> Byte / WordSize & 1) && holds(Around, LineBegin + Byte, 1) &&
        peek(*pointerTo<uint8_t>(LineBegin + Byte)) != PoisonByte)
      return false;
  return true;
}

/// The words of a line that nobody has written. One word can look like poison
/// by chance, so a foreign write to any of them clears them all.
inline uint32_t uninitializedWords(const Section &Around, uint32_t &State,
                                   uint64_t LineBegin) {
  const uint32_t Words = wordsIn(peek(State), Uninitialized);
  if (!Words || isPoisoned(Around, LineBegin, Words))
    return Words;
  // Unless it was a rebuilt thread, which changes the state first.
  if (const uint32_t Now = wordsIn(peek(State), Uninitialized); Now != Words)
    return isPoisoned(Around, LineBegin, Now) ? Now : 0;
  __atomic_fetch_and(&State, ~(Words << 16), __ATOMIC_RELAXED);
  return 0;
}

/// A wide read may take in padding or a member that goes unused, so it is bad
/// only if all of it is uninitialized, or most of it stale. Two words are one
/// number.
inline Problem judgeRead(const Section &Around, uint64_t At, uint64_t Size) {
  uint64_t Total = 0, Unset = 0, Outdated = 0;
  forEachLine(
      Around, At, Size, [&](uint32_t &State, uint32_t Words, uint64_t Begin) {
        Total += __builtin_popcount(Words);
        Outdated += __builtin_popcount(wordsIn(peek(State), Stale) & Words);
        if (wordsIn(peek(State), Uninitialized) & Words)
          Unset += __builtin_popcount(uninitializedWords(Around, State, Begin) &
                                      Words);
      });
  if (Unset == Total)
    return Problem::Uninitialized;
  return 2 * Outdated >= Total ? Problem::Stale : Problem::None;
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
  post(Known.Out->HasTouched, 1U);
}

inline void markWritten(const Table &Known, const Section &Around, uint64_t At,
                        uint64_t Size) {
  forEachLine(Around, At, Size,
              [&](uint32_t &State, uint32_t Words, uint64_t Begin) {
                if (!(peek(State) & bitsOf(Words)))
                  return;
                __atomic_fetch_and(&State, ~bitsOf(Words), __ATOMIC_RELAXED);
                noteTouched(Known, Around, Begin < At ? At : Begin);
              });
}

inline void markUninitialized(const Section &Around, uint64_t At,
                              uint64_t Size) {
  forEachLine(Around, At, Size, [](uint32_t &State, uint32_t Words, uint64_t) {
    __atomic_fetch_or(&State, bitsOf(Words), __ATOMIC_RELAXED);
  });
}

} // namespace ompxray::device
