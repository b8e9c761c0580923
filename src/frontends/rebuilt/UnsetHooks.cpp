// The host's side of the calls that pass/UnsetFlow.h describes.
#include "Descriptor.h"
#include "checks/access/host/UnsetOnHost.h"
#include "frontends/rebuilt/UnsetOfHost.h"
#include "model/HostHeap.h"
#include "support/ThreadLocal.h"

using namespace ompxray;
using rebuilt::hasReadTraps;
using rebuilt::whileChecking;

namespace {

/// A later token can displace an earlier one. Check is the key xor Token, so
/// that a torn entry matches no key.
struct PassedToken {
  std::atomic<std::uint64_t> Check, Token;
};

PassedToken &entryFor(std::uint64_t Key) {
  static constinit std::array<PassedToken, 256> OfRegions{};
  using OfCalls = std::array<PassedToken, 64>;

  const std::uint64_t Hash = Key * 0x9e3779b97f4a7c15 >> 40;
  return (Key & layout::ReceiverMask) == layout::SameThread
             ? ThreadLocal<OfCalls>::get()[Hash % std::tuple_size_v<OfCalls>]
             : OfRegions[Hash % OfRegions.size()];
}

std::uint64_t takeToken(std::uint64_t Key) {
  PassedToken &Entry = entryFor(Key);
  const std::uint64_t Token = Entry.Token;
  if ((Entry.Check ^ Token) != Key)
    return 0;
  if ((Key & layout::ReceiverMask) == layout::SameThread)
    Entry.Check.store(0, std::memory_order_relaxed);
  return Token;
}

/// A bit for each byte of Bits that has all of Wanted, or with none, any bit.
std::uint32_t bytesWith(std::uint64_t Bits, std::uint8_t Wanted = 0) {
  std::uint32_t Bytes = 0;
  for (unsigned Byte = 0; Bits; Bits >>= 8, ++Byte)
    if ((Bits & 0xff) && (Bits & Wanted) == Wanted)
      Bytes |= 1U << Byte;
  return Bytes;
}

} // namespace

OMPXRAY_HOOK void ompxray_unset_use(std::uint64_t Token) {
  if (Token)
    rebuilt::reportUnsetUse(Token, addressOf(__builtin_return_address(0)));
}

/// The host does not follow a value through an atomic update.
OMPXRAY_HOOK void ompxray_unset_update(const void *, std::uint64_t,
                                       std::uint64_t Token) {
  rebuilt::reportUnsetUse(Token, addressOf(__builtin_return_address(0)));
}

/// For a scalar that a kernel gets by value, and may not use.
OMPXRAY_HOOK void ompxray_unset_hand_over(std::uint64_t Token) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (Token)
    whileChecking([=] { access::reportUnsetHandedOver(state(), Token, Code); });
}

OMPXRAY_HOOK std::uint64_t ompxray_unset_load(const void *At,
                                              std::uint64_t Size) {
  return rebuilt::tokenOf({addressOf(At), Size},
                          addressOf(__builtin_return_address(0)));
}

/// A byte with some bits set may hold bit-fields, unless it is a result.
OMPXRAY_HOOK void ompxray_unset_store(const void *At, std::uint64_t,
                                      std::uint64_t Origin, std::uint64_t Bits,
                                      std::uint32_t IsComputed) {
  if (const std::uint64_t Token =
          layout::unsetToken(bytesWith(Bits, IsComputed ? 0 : 0xff), Origin))
    rebuilt::noteUnsetStore(addressOf(At), Token);
}

OMPXRAY_HOOK void ompxray_unset_forget(const void *At, std::uint64_t Size) {
  if (const AddressRange Range{addressOf(At), Size};
      traps::firstReadTrapIn(Range))
    whileChecking([=] {
      access::forgetUnset(Range);
      traps::untrapReads(Range);
    });
}

OMPXRAY_HOOK std::uint64_t
ompxray_unset_copy(const void *Into, std::uint8_t *IntoBits, const void *From,
                   const std::uint8_t *FromBits, std::uint64_t Origin,
                   std::uint64_t Size) {
  const Address Code = addressOf(__builtin_return_address(0));
  const AddressRange Source{addressOf(From), Size};
  if (!FromBits && !hasReadTraps(Source))
    return 0;
  return whileChecking([&] {
    const Address Own = FromBits ? 0 : rebuilt::ownCallerOf(Code);
    if (!FromBits && !IntoBits)
      access::noteUnsetCopy(addressOf(Into), Source, Own);
    std::uint64_t Last = 0;
    for (std::uint64_t Done = 0; (FromBits || IntoBits) && Done < Size;
         Done += layout::BytesInToken) {
      const std::uint64_t Piece =
          std::min<std::uint64_t>(Size - Done, layout::BytesInToken);
      if (FromBits) {
        std::uint64_t Bits = 0;
        std::memcpy(&Bits, FromBits + Done, Piece);
        if (const std::uint32_t Bytes = bytesWith(Bits, 0xff))
          access::noteUnsetStore(addressOf(Into) + Done,
                                 layout::unsetToken(Bytes, Origin));
        continue;
      }
      const std::uint64_t Token =
          access::tokenOfLoad({Source.Begin + Done, Piece}, Own);
      Last = Token ? Token : Last;
      for (std::uint64_t Byte = 0; Byte < Piece; ++Byte)
        IntoBits[Done + Byte] = layout::bytesIn(Token) >> Byte & 1 ? 0xff : 0;
    }
    return Last;
  });
}

OMPXRAY_HOOK void ompxray_unset_pass(std::uint64_t Key, std::uint64_t Origin,
                                     std::uint64_t Bits) {
  const std::uint64_t Token = layout::unsetToken(bytesWith(Bits), Origin);
  PassedToken &Entry = entryFor(Key);
  if (!Token && (Entry.Check ^ Entry.Token) != Key)
    return;
  Entry.Token.store(Token, std::memory_order_relaxed);
  Entry.Check.store(Key ^ Token, std::memory_order_relaxed);
  if (!access::ompxray_unset_active.load(std::memory_order_relaxed))
    access::ompxray_unset_active = true;
}

OMPXRAY_HOOK std::uint64_t ompxray_unset_take(std::uint64_t Key) {
  const std::uint64_t Direct = takeToken(Key),
                      Indirect = takeToken(Key & layout::SlotMask);
  return Direct || layout::isKeyOfResult(Key) ? Direct : Indirect;
}

/// Before a call that moves the bytes, and may spoil or free them.
OMPXRAY_HOOK void ompxray_unset_move(const void *From, std::uint64_t Size) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (!access::mayHaveUnset() || !From)
    return;
  whileChecking([&] {
    AddressRange Source{addressOf(From), Size};
    if (const auto Object = TheHostHeap.startingAt(Source.Begin))
      Source = Source.intersection(Object->Range);
    access::keepUnsetForMove(
        Source, hasReadTraps(Source) ? rebuilt::ownCallerOf(Code) : 0);
  });
}

/// After that call. Into is null if it has failed.
OMPXRAY_HOOK void ompxray_unset_moved(const void *Into) {
  if (access::mayHaveUnset())
    whileChecking([=] { access::finishUnsetMove(addressOf(Into)); });
}

/// After flang's library has assigned an array.
OMPXRAY_HOOK void ompxray_unset_assigned(const fortran::Descriptor *Into,
                                         const fortran::Descriptor *From) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (!access::mayHaveUnset() || !Into || !From)
    return;
  whileChecking([=] {
    std::vector<AddressRange> Sources;
    forEachRun(*From, [&](Address Begin, std::uint64_t Size) {
      Sources.push_back({Begin, Size});
    });
    auto Next = Sources.begin();
    forEachRun(*Into, [&](Address Begin, std::uint64_t Size) {
      while (Size && Next != Sources.end()) {
        const std::uint64_t Both = std::min(Size, Next->Size);
        access::noteUnsetCopy(Begin, {Next->Begin, Both}, Code);
        Begin += Both;
        Size -= Both;
        *Next = {Next->Begin + Both, Next->Size - Both};
        Next += Next->Size == 0;
      }
    });
  });
}

/// Before a loop that will read the range.
OMPXRAY_HOOK std::uint32_t ompxray_has_unset(const void *At,
                                             std::uint64_t Size) {
  const AddressRange Range{addressOf(At), Size};
  return hasReadTraps(Range) &&
         whileChecking([=] { return access::hasUnset(Range); });
}

/// Before a call that may read from At on, and does not free it.
OMPXRAY_HOOK void ompxray_unset_escape(const void *At, const void *Callee) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (hasReadTraps({addressOf(At), 1}) &&
      !rebuilt::isRebuilt(addressOf(Callee)))
    whileChecking(
        [=] { access::checkUnsetLent(state(), addressOf(At), Code); });
}

OMPXRAY_HOOK std::uint32_t ompxray_is_rebuilt(const void *Callee) {
  return rebuilt::isRebuilt(addressOf(Callee));
}
