// A kernel's side of the calls that pass/UnsetFlow.h describes. Only Checks.cpp
// includes this.
#pragma once

#include "UnsetTokens.h"

namespace ompxray::device {

/// A bit for each byte of Bits that is not 0.
inline uint32_t bytesWithBits(uint64_t Bits) {
  uint32_t Bytes = 0;
#pragma nounroll
  for (unsigned Byte = 0; Bits; Bits >>= 8, ++Byte)
    Bytes |= uint32_t{(Bits & 0xff) != 0} << Byte;
  return Bytes;
}

inline uint64_t keyOfCall(uint64_t Key) {
  const uint64_t Taker = Key & ReceiverMask;
  return keyWithin(Key, Taker == SameThread ? threadIdentity()
                        : Taker == SameTeam ? teamIdentity()
                                            : 0);
}

inline uint64_t takeToken(const Table &Known, uint64_t Key) {
  UnsetNote *Note = unsetNoteFor(Known, keyOfCall(Key), false);
  const uint64_t Token = Note ? peek(Note->Token) : 0;
  if (Token && (Key & ReceiverMask) == SameThread)
    post(Note->Token, uint64_t{0});
  return Token;
}

// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" {

/// For __ompxray_has_unset.
const Section *__ompxray_unmapped() {
  return CurrentTable ? &CurrentTable->Shared->Unmapped : &Everything;
}

/// Whether any note has been made.
uint32_t __ompxray_has_unset(const Section *Unmapped) {
  return inMainMemory(Unmapped)->End == 0;
}

[[gnu::noinline, gnu::cold]] void __ompxray_unset_use(uint64_t Token,
                                                      const Source *Where) {
  if (CurrentTable && Token)
    reportUse(*CurrentTable, Token, Where);
}

[[gnu::noinline, gnu::cold]] uint64_t
__ompxray_unset_load(const void *Pointer, uint64_t Size, const Source *Where) {
  const uint64_t At = addressOf(Pointer);
  const Section *Around =
      CurrentTable ? sectionAround(*CurrentTable, At, Size) : nullptr;
  return Around ? firstTokenIn(*CurrentTable, *Around, At, Size, Where) : 0;
}

[[gnu::noinline, gnu::cold]] void
__ompxray_unset_store(const void *Pointer, uint64_t Size, uint64_t Origin,
                      uint64_t Bits, uint32_t WasComputed,
                      const Source *Where) {
#pragma nounroll
  for (uint64_t Done = 0; CurrentTable && Bits && Done < Size;
       Done += BytesInToken)
    passOn(*CurrentTable, unsetToken(bytesWithBits(Bits), Origin),
           addressOf(Pointer) + Done, pieceSize(Size - Done),
           WasComputed ? IsComputed : 0, Where);
}

/// A note would not outlast the next thread's update, so that counts as a use.
[[gnu::noinline, gnu::cold]] void __ompxray_unset_update(const void *Pointer,
                                                         uint64_t Size,
                                                         uint64_t Token,
                                                         const Source *Where) {
  if (!CurrentTable)
    return;
  const uint64_t At = addressOf(Pointer), Piece = pieceSize(Size);
  if (const Section *Around = sectionAround(*CurrentTable, At, Size);
      Around && Around->States.Bits)
    passOn(*CurrentTable, unsetToken((1U << Piece) - 1, Token), At, Piece,
           IsComputed, Where);
  else
    reportUse(*CurrentTable, Token, Where);
}

[[gnu::noinline, gnu::cold]] void
__ompxray_unset_forget(const void *Pointer, uint64_t Size, const Source *) {
  if (CurrentTable)
    forgetNotes(*CurrentTable, addressOf(Pointer), Size);
}

[[gnu::noinline]] uint64_t
__ompxray_unset_copy(const void *Into, uint8_t *IntoBits, const void *From,
                     const uint8_t *FromBits, uint64_t Origin, uint64_t Size,
                     const Source *Where) {
  if (!CurrentTable)
    return 0;
  const Table &Known = *CurrentTable;
  const Section *Around =
      FromBits ? &Everything : sectionAround(Known, addressOf(From), Size);
  if (!FromBits &&
      (!Around || !(Around->States.Bits ? Around->States.hasBadUnits()
                                        : hasUnsetNotes(Known))))
    return 0;
  uint64_t Last = 0;
#pragma nounroll
  for (uint64_t Step = 0; Step < Size; Step += BytesInToken) {
    // A memmove upwards must not read what it has just marked.
    const uint64_t Done = addressOf(Into) - addressOf(From) < Size
                              ? (Size - 1) / BytesInToken * BytesInToken - Step
                              : Step,
                   Piece = pieceSize(Size - Done);
    uint32_t Bytes = 0;
#pragma nounroll
    for (unsigned Byte = 0; FromBits && Byte < Piece; ++Byte)
      Bytes |= uint32_t{FromBits[Done + Byte] != 0} << Byte;
    const uint64_t Token =
        FromBits
            ? unsetToken(Bytes, Origin)
            : tokenIn(Known, *Around, addressOf(From) + Done, Piece, Where);
    if (!Token)
      continue;
    Last = Token;
    if (!IntoBits)
      passOn(Known, Token, addressOf(Into) + Done, Piece, 0, Where);
#pragma nounroll
    for (unsigned Byte = 0; IntoBits && Byte < Piece; ++Byte)
      IntoBits[Done + Byte] = bytesIn(Token) >> Byte & 1 ? 0xff : 0;
  }
  return Last;
}

[[gnu::noinline, gnu::cold]] void __ompxray_unset_pass(uint64_t Key,
                                                       uint64_t Origin,
                                                       uint64_t Bits,
                                                       const Source *) {
  if (CurrentTable && CurrentTable->FollowsUnsetValues)
    setUnsetNote(*CurrentTable, keyOfCall(Key),
                 unsetToken(bytesWithBits(Bits), Origin));
}

[[gnu::noinline, gnu::cold]] uint64_t __ompxray_unset_take(uint64_t Key,
                                                           const Source *) {
  if (!CurrentTable)
    return 0;
  const uint64_t Direct = takeToken(*CurrentTable, Key),
                 Indirect = takeToken(*CurrentTable, Key & SlotMask);
  return Direct || isKeyOfResult(Key) ? Direct : Indirect;
}
}
// NOLINTEND(misc-definitions-in-headers)

} // namespace ompxray::device
