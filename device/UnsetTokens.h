// Makes the tokens of unset values that kernels load, and acts on those that
// they store or use.
#pragma once

#include "Logging.h"
#include "States.h"
#include "UnsetNotes.h"

namespace ompxray::device {

/// An entry of Board::UnsetTable::Loads.
///
///    63    57     56     55    48 47           0
///   |    0    | stored |  size  |   its Source   |
struct UnsetLoad {
  uint64_t Bits;

  static UnsetLoad of(const Source *Where, uint64_t Size, bool WereStored) {
    return {addressOf(Where) | Size << 48 | uint64_t{WereStored} << 56};
  }
  const Source *where() const { return pointerTo<Source>(addressIn(Bits)); }
  uint64_t size() const { return Bits >> 48 & 0xff; }
  uint32_t flags() const { return Bits >> 56 ? ReadsStoredUnset : 0; }
};

/// Entry 0 stays empty, for the loads that find no room.
inline uint32_t numberOf(const Table &Known, UnsetLoad Load) {
  constexpr uint32_t Count = VariableAsLoad - 1;
  const uint32_t First = Load.Bits * 0x9e3779b97f4a7c15 >> 48;
#pragma nounroll
  for (uint32_t Probe = 0; Probe < Count; ++Probe) {
    const uint32_t Number = (First + Probe) % Count + 1;
    uint64_t &Entry = Known.Shared->Unset.Loads[Number];
    uint64_t Found = peek(Entry);
    if (!Found &&
        __atomic_compare_exchange_n(&Entry, &Found, Load.Bits, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      post(Known.Out->HasUnset, 1U);
      return Number;
    }
    if (Found == Load.Bits)
      return Number;
  }
  return 0;
}

/// For up to BytesInToken bytes of a section, or of Everything.
inline uint64_t tokenIn(const Table &Known, const Section &Around, uint64_t At,
                        uint64_t Size, const Source *Where) {
  if (!Around.States.Bits)
    return notedToken(Known, At, Size);
  const UnsetBytes Found = Around.States.hasBadUnits()
                               ? unsetBytesIn(Around, At, Size)
                               : UnsetBytes{};
  if (!Found.Mask)
    return 0;
  return unsetToken(
      Found.Mask,
      originOfLoad(
          numberOf(Known, UnsetLoad::of(Where, Size, Found.WereStored)), At));
}

inline uint64_t pieceSize(uint64_t Left) {
  return Left < BytesInToken ? Left : BytesInToken;
}

/// The token of the first piece that has unset bytes, for an access of any
/// size.
inline uint64_t firstTokenIn(const Table &Known, const Section &Around,
                             uint64_t At, uint64_t Size, const Source *Where) {
  uint64_t Token = 0;
#pragma nounroll
  for (uint64_t Done = 0; Done < Size && !Token; Done += BytesInToken)
    Token = tokenIn(Known, Around, At + Done, pieceSize(Size - Done), Where);
  return Token;
}

/// Everything for memory outside the sections; null for a range that leaves its
/// section.
inline const Section *sectionAround(const Table &Known, uint64_t At,
                                    uint64_t Size) {
  const Section *Around =
      isOnChip(pointerTo(At)) ? nullptr : sectionAt(Known, At);
  return !Around ? &Everything : holds(*Around, At, Size) ? Around : nullptr;
}

/// The read that a token stems from. Its base is not known, and its address is
/// 0 for a variable.
inline Access readBehind(const Table &Known, uint64_t Token, const Source *Use,
                         uint32_t Flags) {
  const uint64_t At = addressIn(Token);
  if (loadIn(Token) == VariableAsLoad)
    return {0, 0, 0, Reads, pointerTo<Source>(At), false, Use};
  const UnsetLoad Load{peek(Known.Shared->Unset.Loads[loadIn(Token)])};
  if (!Load.Bits)
    return {0, At, 1, Flags | ReadsStoredUnset, Use};
  return {0, At, Load.size(), Flags | Load.flags(), Load.where(), false, Use};
}

/// Whether the load that made the token found more than blank memory.
inline bool wasStored(const Table &Known, uint64_t Token) {
  return (readBehind(Known, Token, nullptr, 0).Flags & ReadsStoredUnset) != 0;
}

inline void reportUse(const Table &Known, uint64_t Token, const Source *Use,
                      uint32_t Flags = Reads) {
  const Access Read = readBehind(
      Known, Token, Use,
      loadIn(Token) != VariableAsLoad && (Flags & IsAtomic) ? Flags : Reads);
  const Section *Around = Read.At ? sectionAt(Known, Read.At) : &Unknown;
  if (Around && Known.FollowsUnsetValues)
    report(Known, Problem::Uninitialized, Read, *Around);
}

/// Whether all of Bytes, a bit for each byte from At on, are poison.
inline bool holdsPoison(uint64_t At, uint32_t Bytes) {
#pragma nounroll
  for (; Bytes; Bytes >>= 1, ++At)
    if ((Bytes & 1) && peek(*pointerTo<uint8_t>(At)) != PoisonByte)
      return false;
  return true;
}

/// The token's value has been stored at At. A word with one state is unset if
/// any of its bytes is.
inline void passOn(const Table &Known, uint64_t Token, uint64_t At,
                   uint64_t Size, uint32_t Flags, const Source *Where) {
  // After a skipped access, At may not be where the store went.
  if (!Known.FollowsUnsetValues || peek(Known.Shared->Taken.Skipped))
    return;
  const Section *Around = sectionAround(Known, At, Size);
  if (Around == &Everything)
    return noteUnset(Known, Token, At, Size);
  if (!Around || !Around->States.Bits)
    return;
  // The members of a struct variable share words that nothing else splits.
  const uint64_t Step =
      loadIn(Token) == VariableAsLoad ? 1U << Around->States.shift() : 1;
  bool IsMarked = false;
#pragma nounroll
  for (uint64_t First = 0, End = 0; First < Size; First = End + Step) {
    const uint32_t Unit = (1U << Step) - 1;
    for (End = First; End < Size && (bytesIn(Token) >> End & Unit) == Unit;)
      End += Step;
    if (End != First)
      markUninitialized(Known, *Around, At + First, End - First);
    IsMarked |= End != First;
  }
  if (!IsMarked)
    return;
  Access Read = readBehind(Known, Token, Where, Reads);
  Read.Base = At;
  Read.Flags |= holdsPoison(At, bytesIn(Token)) ? Flags : IsComputed;
  report(Known, Problem::PassedOn, Read, *Around);
}

} // namespace ompxray::device
