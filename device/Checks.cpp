// The functions that the pass calls from kernels. They are compiled to bitcode,
// and linked into each module that needs them.
#include "Logging.h"
#include "States.h"

using namespace ompxray::device;

extern "C" const Table *const CurrentTable asm("__ompxray_table");

namespace {

/// Set in an address that was read uninitialized, under DefersUse.
constexpr uint64_t UnsetTag = uint64_t{1} << 63;

/// Reports an access that is not inside Origin; true if it must not happen.
bool refuse(const Table &Known, const Access &Tried, const Section &Origin) {
  Problem What = Problem::OutOfSection;
  bool Skip = true;
  if (Origin.Use != Policy::Allow) {
    What = Problem::Forbidden;
    Skip = Origin.Use == Policy::Skip;
  } else if (&Origin == &Unknown) {
    Skip = Tried.At < LowestAddress;
    What = Skip ? Problem::Null : Problem::Unfamiliar;
  } else if (Tried.Base != Origin.Base && Tried.Base != Origin.Begin) {
    // The base may only happen to lie in Origin.
    const Section *Hit = sectionAt(Known, Tried.At);
    Skip = !Hit || !holds(*Hit, Tried.At, Tried.Size);
  }
  // A skipped read gives null, which is no new mistake.
  if (What != Problem::Null || !peek(Known.Shared->Taken.Skipped))
    report(Known, What, Tried, Origin, Skip);
  if (Skip)
    countSkip(Known);
  return Skip;
}

/// Where a skipped access goes.
uint64_t substituteFor(uint32_t Flags) {
  Board &Shared = *CurrentTable->Shared;
  return addressOf(Flags & Writes ? Shared.Sink : Shared.Zeros);
}

/// Returns the address to use.
[[gnu::noinline, gnu::cold]] uint64_t checkSlowly(uint64_t Base, uint64_t At,
                                                  uint64_t Size, uint32_t Flags,
                                                  const Source *Where) {
  if (!CurrentTable)
    return At;
  const Table &Known = *CurrentTable;
  const Access Tried{Base, At, Size, Flags, Where};
  const Section *Origin = originOf(Known, Base, Flags);
  if (Origin->Use != Policy::Allow || !holds(*Origin, At, Size)) {
    const Section *Other = otherOriginOf(Known, Base, At, Size, Flags);
    if (!Other)
      return refuse(Known, Tried, *Origin) ? substituteFor(Flags) : At;
    Origin = Other;
  }
  if (!Origin->States.Bits)
    return At;
  const Problem What = (Flags & Reads) && Origin->States.hasBadWords()
                           ? judgeRead(*Origin, At, Size)
                           : Problem::None;
  if (What == Problem::Uninitialized && (Flags & DefersUse))
    return At | UnsetTag;
  if (What != Problem::None)
    report(Known, What, Tried, *Origin);
  if (Flags & Writes)
    markWritten(Known, *Origin, At, Size);
  return At;
}

bool isQuiet(Shadow States, uint64_t Offset, uint64_t Size, uint32_t Flags) {
  if (Flags & Writes ? !States.Bits : !States.hasBadWords())
    return true;
  Offset += States.skew();
  const uint32_t Words = Flags & InOneLine
                             ? wordsOf(0, Size) << Offset % LineSize / WordSize
                             : wordsOf(Offset, Size);
  if (!(Flags & InOneLine) && Words > 0xffff)
    return false;
  const uint32_t State =
      inMainMemory(pointerTo<uint32_t>(States.lines()))[Offset / LineSize];
  return !(State & (Flags & Writes ? Words * 0x10001 : Words << 16));
}

[[gnu::noinline, gnu::cold]] void reportUse(uint64_t At, uint64_t Size,
                                            const Source *Where) {
  if (const Section *Around = sectionAt(*CurrentTable, At))
    report(*CurrentTable, Problem::Uninitialized, {At, At, Size, Reads, Where},
           *Around);
}

[[gnu::noinline, gnu::cold]] void passOnUnset(uint64_t At, uint64_t Size) {
  const Section *Around = sectionAt(*CurrentTable, At);
  if (Around && Around->States.Bits && holds(*Around, At, Size))
    markUninitialized(*Around, At, Size);
}

} // namespace

extern "C" {

/// For __ompxray_check, which no access to forbidden memory passes.
[[gnu::noinline]] const Section *__ompxray_resolve(const void *Base,
                                                   uint32_t Flags) {
  if (isOnChip(Base) && addressOf(Base) >= LowestAddress)
    return &Everything;
  if (!CurrentTable)
    return &Everything;
  const Section *Origin = originOf(*CurrentTable, addressOf(Base), Flags);
  return Origin->Use == Policy::Allow ? Origin : &Unknown;
}

/// For up to a line. Returns the address to use in place of At. The section is
/// read anew each time, since a GPU's cache is cheaper than its registers.
void *__ompxray_check(const Section *Origin, const void *Base, void *At,
                      uint64_t Size, uint32_t Flags, const Source *Where) {
  const auto *Around = inMainMemory(Origin);
  const uint64_t Address = addressOf(At), Begin = Around->Begin,
                 End = Around->End, States = Around->States.Bits;
  if ((Address >= Begin) & (Address + Size <= End) &&
      isQuiet({States}, Address - Begin, Size, Flags)) [[likely]]
    return At;
  return pointerTo(checkSlowly(addressOf(Base), Address, Size, Flags, Where));
}

/// For a length that is large or not constant. Returns the one to use instead.
uint64_t __ompxray_check_range(const void *Base, const void *At, uint64_t Size,
                               uint32_t Flags, const Source *Where) {
  if (!Size || __ompxray_resolve(Base, Flags) == &Everything)
    return Size;
  const uint64_t Allowed =
      checkSlowly(addressOf(Base), addressOf(At), Size, Flags, Where);
  return (Allowed & ~UnsetTag) == addressOf(At) ? Size : 0;
}

/// What __ompxray_check returns under DefersUse is a token for the value.
void *__ompxray_address_in(const void *Token) {
  return pointerTo(addressOf(Token) & ~UnsetTag);
}

void __ompxray_use(const void *Token, uint64_t Size, const Source *Where) {
  if (addressOf(Token) & UnsetTag) [[unlikely]]
    reportUse(addressOf(Token) & ~UnsetTag, Size, Where);
}

/// After the check of a store of the value.
void __ompxray_stored(const void *Token, const void *Destination,
                      uint64_t Size) {
  if (addressOf(Token) & UnsetTag) [[unlikely]]
    passOnUnset(addressOf(Destination), Size);
}

/// After the checks of a memcpy, which passes on what is uninitialized.
void __ompxray_copied(const void *Destination, const void *From,
                      uint64_t Size) {
  if (!CurrentTable || isOnChip(From) || isOnChip(Destination))
    return;
  const Section *Around = sectionAt(*CurrentTable, addressOf(From));
  const uint64_t Shift = addressOf(Destination) - addressOf(From);
  if (!Around || !Around->States.hasBadWords() ||
      !holds(*Around, addressOf(From), Size) || Shift % WordSize)
    return;
  forEachLine(*Around, addressOf(From), Size,
              [&](uint32_t &State, uint32_t Words, uint64_t Begin) {
                Words &= uninitializedWords(*Around, State, Begin);
                for (; Words; Words >>= 1, Begin += WordSize)
                  if (Words & 1)
                    passOnUnset(Begin + Shift, WordSize);
              });
}

/// Before an indirect call. It is never skipped: a fault ends the kernel, and
/// the record is there already.
void __ompxray_call(const void *Callee, const Source *Where) {
  const uint64_t Code = addressOf(Callee);
  if (!CurrentTable || Code < LowestAddress)
    return;
  const Section *Origin = originOf(*CurrentTable, Code, 0);
  if (Origin == &Unknown || Origin->Use != Policy::Allow)
    report(*CurrentTable,
           Origin == &Unknown ? Problem::Unfamiliar : Problem::Forbidden,
           {Code, Code, 1, Calls, Where}, *Origin);
}

/// Before a pointer is passed to a function that is defined elsewhere.
void __ompxray_lend(const uint8_t *IsRebuilt, const void *Pointer,
                    uint32_t Flags, const Source *Where) {
  if (*IsRebuilt || !CurrentTable || isOnChip(Pointer))
    return;
  const uint64_t At = addressOf(Pointer);
  const Section *Origin = listedFor(*CurrentTable, At);
  if (Origin && (Origin->Use != Policy::Allow ||
                 ((Flags & Writes) && Origin->States.hasBadWords())))
    report(*CurrentTable, Problem::Lent, {At, At, 1, Flags, Where}, *Origin);
}
}
