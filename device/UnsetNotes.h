// The tokens of unset values that lie in memory without states, such as a
// kernel's variables, or that are on their way through a call.
#pragma once

#include "Lookup.h"

namespace ompxray::device {

using UnsetNote = Board::UnsetTable::Note;

inline bool hasUnsetNotes(const Table &Known) {
  return !peek(Known.Shared->Unmapped.End);
}

/// Never 0.
inline uint64_t keyWithin(uint64_t Key, uint64_t Owner) {
  return (Key + Owner * 0xd6e8feb86659fd93) | uint64_t{1} << 63;
}

/// A GPU's threads have their stacks at one address, and its teams likewise
/// their shared memory.
inline uint64_t keyOfWord(uint64_t Word) {
  const void *Pointer = pointerTo(Word);
  return keyWithin(Word, isOnStack(Pointer)  ? threadIdentity()
                         : isOnChip(Pointer) ? teamIdentity()
                                             : 0);
}

/// Null if there is none, and none is to be made or can be. A key keeps its
/// note until the host clears them all.
inline UnsetNote *unsetNoteFor(const Table &Known, uint64_t Key, bool Makes) {
  constexpr unsigned MaxProbes = 16;
  const uint64_t First = Key * 0x9e3779b97f4a7c15 >> 40;
#pragma nounroll
  for (unsigned Probe = 0; Probe < MaxProbes; ++Probe) {
    UnsetNote &Note =
        Known.Shared->Unset.Notes[(First + Probe) % UnsetNoteSlots];
    uint64_t Found = peek(Note.Key);
    if (!Found && !Makes)
      return nullptr;
    if (!Found &&
        __atomic_compare_exchange_n(&Note.Key, &Found, Key, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      post(Known.Out->HasUnset, 1U);
      return &Note;
    }
    if (Found == Key)
      return &Note;
  }
  if (Makes)
    post(Known.Out->HasLostUnset, 1U);
  return nullptr;
}

/// A token of 0 removes the note.
inline void setUnsetNote(const Table &Known, uint64_t Key, uint64_t Token,
                         uint64_t Contents = 0) {
  UnsetNote *Note = unsetNoteFor(Known, Key, Token != 0);
  if (!Note)
    return;
  post(Note->Contents, Contents);
  post(Note->Token, Token);
  if (!Token)
    return;
  // Each time, since a GPU's cache learns only of its own threads' writes.
  post(Known.Shared->Unmapped.End, uint64_t{0});
  post(Known.Shared->Unmapped.QuietEnd, uint64_t{0});
}

/// Bytes has a bit for each byte of the word; the others count as 0.
inline uint64_t contentsOf(uint64_t Word, uint32_t Bytes) {
  uint64_t Contents = 0;
#pragma nounroll
  for (unsigned Byte = 0; Byte < WordSize; ++Byte)
    if (Bytes >> Byte & 1)
      Contents |= uint64_t{peek(*pointerTo<uint8_t>(Word + Byte))} << 8 * Byte;
  return Contents;
}

/// 0 also if code that was not rebuilt has changed the unset bytes since.
inline uint64_t tokenOfWord(const Table &Known, uint64_t Word) {
  const UnsetNote *Note = unsetNoteFor(Known, keyOfWord(Word), false);
  const uint64_t Token = Note ? peek(Note->Token) : 0;
  return Token && contentsOf(Word, bytesIn(Token)) == peek(Note->Contents)
             ? Token
             : 0;
}

/// For up to BytesInToken bytes.
inline uint64_t notedToken(const Table &Known, uint64_t At, uint64_t Size) {
  if (!hasUnsetNotes(Known))
    return 0;
  const uint64_t First = At - At % WordSize;
  uint64_t Origin = 0;
  uint32_t Bytes = 0;
#pragma nounroll
  for (uint64_t Word = First; Word < At + Size; Word += WordSize) {
    const uint64_t Token = tokenOfWord(Known, Word);
    const uint32_t Read =
        bytesIn(Token) << (Word - First) >> (At - First) & ((1U << Size) - 1);
    Origin = Read ? Token : Origin;
    Bytes |= Read;
  }
  return unsetToken(Bytes, Origin);
}

/// Calls Visit(uint64_t Word, uint32_t Bytes) for each word of a range.
template <class Visitor>
void forEachWord(uint64_t At, uint64_t Size, Visitor Visit) {
#pragma nounroll
  for (uint64_t Word = At - At % WordSize; Word < At + Size; Word += WordSize) {
    const uint64_t From = Word < At ? At - Word : 0, Left = At + Size - Word;
    Visit(Word, (Left < WordSize ? (1U << Left) - 1 : 0xfU) >> From << From);
  }
}

/// The range is about to get other values, or to be freed or go out of scope.
inline void forgetNotes(const Table &Known, uint64_t At, uint64_t Size) {
  if (!hasUnsetNotes(Known))
    return;
  forEachWord(At, Size, [&Known](uint64_t Word, uint32_t Bytes) {
    const uint64_t Old = Bytes == 0xf ? 0 : tokenOfWord(Known, Word);
    const uint32_t Rest = bytesIn(Old) & ~Bytes;
    setUnsetNote(Known, keyOfWord(Word), unsetToken(Rest, Old),
                 contentsOf(Word, Rest));
  });
}

/// The token's value has been stored at At.
inline void noteUnset(const Table &Known, uint64_t Token, uint64_t At,
                      uint64_t Size) {
  const uint64_t First = At - At % WordSize;
  forEachWord(At, Size, [&](uint64_t Word, uint32_t Stored) {
    const uint32_t New =
        bytesIn(Token) << (At - First) >> (Word - First) & Stored;
    if (!New)
      return;
    const uint32_t Bytes = New | bytesIn(tokenOfWord(Known, Word));
    setUnsetNote(Known, keyOfWord(Word), unsetToken(Bytes, Token),
                 contentsOf(Word, Bytes));
  });
}

} // namespace ompxray::device
