// The functions that the pass calls from kernels. They are compiled to bitcode,
// and linked into each module that needs them.
#include "Descriptor.h"
#include "Logging.h"
#include "Shortcuts.h"
#include "States.h"
#include "Trace.h"
#include "UnsetHooks.h"

using namespace ompxray::device;
using namespace ompxray::fortran;

namespace {

/// Reports an access that is not inside Origin; true if it must not happen.
bool refuse(const Table &Known, const Access &Tried, const Section &Origin) {
  Problem What = Problem::OutOfSection;
  bool Skip = true;
  if (Origin.Use != Policy::Allow) {
    What = Problem::Forbidden;
    Skip = Origin.Use == Policy::Skip;
  } else if (&Origin == &Unknown) {
    Skip = Tried.At < LowestAddress || (Tried.Flags & BaseIsLink);
    What = Tried.Flags & BaseIsLink ? Problem::Unlinked
           : Skip                   ? Problem::Null
                                    : Problem::Unfamiliar;
  } else if (Tried.Flags & BaseIsStray) {
    // A stray pointer's address may also be valid, in memory that the table
    // lacks.
    Skip = !IsGpu && !Known.MayBeKernelMemory(Tried.At);
  } else if (const Section *Hit = sectionAt(Known, Tried.At);
             Hit && holds(*Hit, Tried.At, Tried.Size)) {
    // The base may only happen to lie in Origin.
    Skip = !Hit->HasEscaped &&
           (Tried.Base == Origin.Base || Tried.Base == Origin.Begin);
    What = Hit->HasEscaped ? Problem::InEscapedSection : What;
  }
  Skip &= !Tried.IsUnstoppable;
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

/// The section that an access is rightly in, or null. Origin is that of its
/// base, which is looked up only once, since other threads can change it.
const Section *sectionFor(const Table &Known, const Access &Tried,
                          const Section &Origin) {
  return Origin.Use == Policy::Allow && holds(Origin, Tried.At, Tried.Size)
             ? &Origin
             : otherOriginOf(Known, Tried.Base, Tried.At, Tried.Size,
                             Tried.Flags);
}

uint64_t checkOutside(const Table &Known, Access &Tried,
                      const Section *Origin) {
  // Null was chosen in place of a pointer into the base's section.
  if (Tried.At < LowestAddress && Tried.Base >= LowestAddress) {
    Tried.Base = 0;
    Origin = originOf(Known, 0, Tried.Flags);
  }
  if (const Section *Home = homeOfStray(Known, Tried.Base)) {
    Tried.Flags |= BaseIsStray;
    Origin = Home;
  }
  return refuse(Known, Tried, *Origin) ? substituteFor(Tried.Flags) : Tried.At;
}

/// Returns the token of what a read finds there.
uint64_t checkStates(const Table &Known, const Access &Tried,
                     const Section &Around) {
  if (Known.Traced && &Around != &Everything)
    trace(*Known.Traced, Tried.At, Tried.Size, Tried.Flags);
  if (Around.States.hasUses())
    noteUse(Around, Tried.At, Tried.Size, Tried.Flags);
  uint64_t Token = 0;
  if ((Tried.Flags & Reads) && Tried.Size <= LineSize)
    Token = firstTokenIn(Known, Around, Tried.At, Tried.Size, Tried.Where);
  const bool IsUpdate =
      (Tried.Flags & (Writes | DefersUse)) == (Writes | DefersUse);
  // An unset value that a kernel has stored stays one under further updates.
  if (Token && IsUpdate && Around.States.Bits && wasStored(Known, Token))
    return 0;
  if (Token && (IsUpdate || !(Tried.Flags & DefersUse)))
    reportUse(Known, Token, Tried.Where, Tried.Flags & ~DefersUse);
  if ((Tried.Flags & (Reads | LoadsPointer)) == Reads &&
      Around.States.hasBadUnits() && isStale(Around, Tried.At, Tried.Size))
    report(Known, Problem::Stale, Tried, Around);
  if ((Tried.Flags & Writes) && Around.States.Bits)
    markWritten(Known, Around, Tried.At, Tried.Size);
  else if (Tried.Flags & Writes)
    forgetNotes(Known, Tried.At, Tried.Size);
  return (Tried.Flags & DefersUse) && !IsUpdate ? Token : 0;
}

/// Returns the token of an unset value, which is read where it lies; or else
/// the address to use.
[[gnu::noinline, gnu::cold]] uint64_t checkSlowly(uint64_t Base, uint64_t At,
                                                  uint64_t Size, uint32_t Flags,
                                                  const Source *Where) {
  if (!CurrentTable)
    return At;
  Access Tried{Base, At, Size, Flags, Where};
  const Section *Origin = isOnChip(pointerTo(Base)) && Base >= LowestAddress
                              ? &Everything
                              : originOf(*CurrentTable, Base, Flags),
                *Around = sectionFor(*CurrentTable, Tried, *Origin);
  if (!Around)
    return checkOutside(*CurrentTable, Tried, Origin);
  const uint64_t Token = checkStates(*CurrentTable, Tried, *Around);
  return Token ? Token : At;
}

/// The first store to each unit comes here, so this spares it the lookups.
[[gnu::noinline, gnu::cold]] uint64_t checkStore(const Section &Origin,
                                                 uint64_t Base, uint64_t At,
                                                 uint64_t Size, uint32_t Flags,
                                                 const Source *Where) {
  const Shadow States = Origin.States;
  if (!(Flags & InOneGroup) || !holds(Origin, At, Size) || States.hasUses())
    return checkSlowly(Base, At, Size, Flags, Where);
  const uint64_t First = (At - Origin.Begin + States.skew()) >> States.shift();
  const uint32_t Units = unitsOf(First, ((Size - 1) >> States.shift()) + 1);
  __atomic_fetch_and(pointerTo<uint32_t>(States.groups()) + First / GroupUnits,
                     ~bitsOf(Units), __ATOMIC_RELAXED);
  noteTouched(*CurrentTable, Origin, At);
  return At;
}

struct UnitsOfAccess {
  uint64_t Group;
  /// Above 0xffff if they do not all lie in that group.
  uint32_t Units;
};

[[gnu::always_inline]] inline UnitsOfAccess
unitsAt(Shadow States, uint64_t Offset, uint64_t Size, uint32_t Flags) {
  Offset += States.skew();
  const uint64_t First = Offset >> States.shift();
  if (Flags & InOneGroup)
    return {First / GroupUnits,
            unitsOf(First, ((Size - 1) >> States.shift()) + 1) & 0xffff};
  return {First / GroupUnits,
          Size > GroupUnits
              ? ~0U
              : unitsOf(First,
                        ((Offset + Size - 1) >> States.shift()) + 1 - First)};
}

[[gnu::always_inline]] inline bool isQuiet(Shadow States, uint64_t Offset,
                                           uint64_t Size, uint32_t Flags) {
  if (Flags & Writes ? !States.marksWrites() : !States.hasBadUnits())
    return true;
  const auto [Group, Units] = unitsAt(States, Offset, Size, Flags);
  if (Units > 0xffff)
    return false;
  const uint32_t State =
      inMainMemory(pointerTo<uint32_t>(States.groups()))[Group];
  if (!(Flags & Writes) && States.hasUses() && (State & Units) &&
      !inMainMemory(pointerTo<GroupUse>(States.useOf(Group)))->Reads)
    return false;
  return !(State & (Flags & Writes ? Units * 0x10001 : Units << 16));
}

[[gnu::noinline, gnu::cold]] void noteStray(uint64_t Pointer, uint64_t Begin,
                                            uint64_t Base) {
  if (Pointer < LowestAddress)
    return;
  if (Begin == TracedSection.Begin) {
    const Section *Origin = originOf(*CurrentTable, Base, 0);
    if (!Origin->Begin || holds(*Origin, Pointer, 1))
      return;
    Begin = Origin->Begin;
  }
  addNote(*CurrentTable, strayKey(Pointer), Begin);
}

[[gnu::noinline]] bool hasBadUnitsIn(const Section &Around, uint64_t At,
                                     uint64_t Size) {
  return unionOfStates(Around, At, Size) >> 16 != 0;
}

[[gnu::noinline]] void markSwept(const Section &Around, uint64_t At,
                                 uint64_t Size) {
  if (unionOfStates(Around, At, Size))
    markWritten(*CurrentTable, Around, At, Size);
}

[[gnu::noinline, gnu::cold]] const Section *
resolveSlowly(const Table &Known, uint64_t Base, uint32_t Flags) {
  if (const Section *Found =
          shortcutIn(shortcutsOf(Known) + (shortcutSlotOf(Base) ^ 1), Base))
    return Found;
  const Section *Origin = originOf(Known, Base, Flags);
  if (Origin->Use != Policy::Allow)
    return &Unknown;
  if (Known.Traced && Origin->Begin)
    return &TracedSection;
  // What the CPU device's other memory is, or where a stray pointer belongs,
  // can change while the table stays.
  const bool IsUnmapped = Origin == &Everything;
  if (IsUnmapped)
    Origin = &Known.Shared->Unmapped;
  if (!IsGpu && Known.SharesHostMemory && !listedFor(Known, Base))
    return Origin;
  if (IsUnmapped
          ? IsGpu
          : Origin->Begin && (Base == Origin->Base || holds(*Origin, Base, 1)))
    addShortcut(Known, Base, *Origin);
  return Origin;
}

} // namespace

extern "C" {

/// As __ompxray_resolve, or null. It has no branch, so that a GPU can have
/// several lookups under way at once.
const Section *__ompxray_shortcut(const void *Pointer) {
  const uint64_t Base = addressOf(Pointer);
  return shortcutIn(CurrentTable
                        ? shortcutsOf(*CurrentTable) + shortcutSlotOf(Base)
                        : &NoShortcut,
                    Base);
}

/// As __ompxray_resolve, for a pointer that has no shortcut.
const Section *__ompxray_search(const void *Pointer, uint32_t Flags) {
  if (!CurrentTable)
    return &Everything;
  return isOnChip(Pointer) && addressOf(Pointer) >= LowestAddress
             ? &CurrentTable->Shared->Unmapped
             : resolveSlowly(*CurrentTable, addressOf(Pointer), Flags);
}

/// For __ompxray_check, which no access to forbidden memory passes.
const Section *__ompxray_resolve(const void *Pointer, uint32_t Flags) {
  if (const Section *Found = __ompxray_shortcut(Pointer)) [[likely]]
    return Found;
  return __ompxray_search(Pointer, Flags);
}

/// For up to a line. Returns 0 if the access can go ahead; or the token of a
/// load under DefersUse, which goes ahead too; or else the address to use in
/// place of At.
#ifndef OMPXRAY_CHECKS_IN_LIBRARY
[[gnu::noinline]]
#endif
uint64_t __ompxray_check(const Section *Origin, const void *Base,
                         const void *At, uint64_t Size, uint32_t Flags,
                         const Source *Where) {
  const auto *Around = inMainMemory(Origin);
  const uint64_t Address = addressOf(At), Begin = Around->Begin,
                 End = Around->End, States = Around->States.Bits;
  if ((Address >= Begin) & (Address + Size <= End) &&
      isQuiet({States}, Address - Begin, Size, Flags)) [[likely]]
    return 0;
  const uint64_t Answer =
      (Flags & (Reads | Writes)) == Writes
          ? checkStore(*Origin, addressOf(Base), Address, Size, Flags, Where)
          : checkSlowly(addressOf(Base), Address, Size, Flags, Where);
  return Answer == Address ? 0 : Answer;
}

/// As __ompxray_check, for a load in code that has no quiet version.
uint64_t __ompxray_check_load(const Section *Origin, const void *Base,
                              const void *At, uint64_t Size, uint32_t Flags,
                              const Source *Where) {
  const auto *Around = inMainMemory(Origin);
  const uint64_t Address = addressOf(At), Begin = Around->Begin,
                 End = Around->QuietEnd;
  if ((Address >= Begin) & (Address + Size <= End)) [[likely]]
    return 0;
  return __ompxray_check(Origin, Base, At, Size, Flags, Where);
}

/// For a read that is known to lie inside Origin: whether its units are good,
/// and its use needs no note. It has no branch, so that a GPU can have the
/// states of several under way at once.
uint32_t __ompxray_is_good(const Section *Origin, const void *At, uint64_t Size,
                           uint32_t Flags) {
  const auto *Around = inMainMemory(Origin);
  const Shadow States{Around->States.Bits};
  const auto [Group, Units] =
      unitsAt(States, addressOf(At) - Around->Begin, Size, Flags);
  const bool Looks = States.hasBadUnits();
  const uint32_t State = *inMainMemory(pointerTo<uint32_t>(
      Looks ? States.groups() + Group * sizeof State : addressOf(Origin)));
  const bool IsUnsure = States.hasUses(), IsWide = Units > 0xffff,
             IsBad = State & Units << 16;
  return !(Looks & (IsUnsure | IsWide | IsBad));
}

/// Before a write that is known to lie inside Origin, and to read nothing bad.
void __ompxray_store(const Section *Origin, const void *Base, const void *At,
                     uint64_t Size, uint32_t Flags, const Source *Where) {
  const auto *Around = inMainMemory(Origin);
  if (!isQuiet({Around->States.Bits}, addressOf(At) - Around->Begin, Size,
               Flags)) [[unlikely]]
    checkStore(*Origin, addressOf(Base), addressOf(At), Size, Flags, Where);
}

/// Before a checked version leaves tokens in its function's frame.
[[gnu::noinline, gnu::cold]] void
__ompxray_open_frame(uint32_t IsOpen, uint64_t *Frame, uint32_t Words) {
#pragma nounroll
  for (uint32_t Word = 0; !IsOpen && Word < Words; ++Word)
    post(Frame[Word], uint64_t{0});
}

/// Before a loop: whether its accesses to this range would all pass.
uint32_t __ompxray_may_sweep(const Section *Origin, uint64_t At, uint64_t Size,
                             uint32_t Flags) {
  const auto *Around = inMainMemory(Origin);
  const Shadow States{Around->States.Bits};
  const uint64_t End = Around->End;
  if (At < Around->Begin || At >= End || Size > End - At)
    return false;
  // A GPU's thread would be slow to mark a whole range as written.
  if (!States.hasBadUnits())
    return !IsGpu || !(Flags & Writes) || !States.marksWrites();
  return !IsGpu && !States.hasUses() &&
         (!(Flags & Reads) ||
          ((Flags & IsDense) && !hasBadUnitsIn(*Origin, At, Size)));
}

/// For a range that the loop will write, once it may sweep all of its ranges.
void __ompxray_sweep(const Section *Origin, uint64_t At, uint64_t Size,
                     uint32_t) {
  if (Origin->States.marksWrites())
    markSwept(*Origin, At, Size);
}

/// For a length that is large or not constant. Returns the one to use instead.
uint64_t __ompxray_check_range(const void *Base, const void *At, uint64_t Size,
                               uint32_t Flags, const Source *Where) {
  if (!Size || __ompxray_resolve(Base, Flags)->End == Everything.End)
    return Size;
  const uint64_t Allowed =
      checkSlowly(addressOf(Base), addressOf(At), Size, Flags, Where);
  return Allowed == addressOf(At) || bytesIn(Allowed) ? Size : 0;
}

/// Before a pointer that was computed from Origin's base is stored, passed or
/// returned.
void __ompxray_escape(const Section *Origin, const void *Base,
                      const void *Pointer) {
  const auto *Around = inMainMemory(Origin);
  const uint64_t At = addressOf(Pointer), Begin = Around->Begin;
  if (At - Begin >= Around->End - Begin && Begin) [[unlikely]]
    noteStray(At, Begin, addressOf(Base));
}

/// Before a routine of flang's library uses an array.
[[gnu::noinline]] void __ompxray_check_array(const Descriptor *Array,
                                             ArrayUse Use,
                                             const Source *Where) {
  if (!CurrentTable || !Array || isOnChip(pointerTo(Array->Data)))
    return;
  const uint32_t Flags = isWrite(Use)            ? Writes
                         : Use == ArrayUse::Read ? Reads
                                                 : Reads | DefersUse;
  forEachRun(*Array, [&](uint64_t Begin, uint64_t Size) {
    Access Tried{Array->Data, Begin, Size, Flags, Where, true};
    const Section *Origin = originOf(*CurrentTable, Tried.Base, Flags),
                  *Around = sectionFor(*CurrentTable, Tried, *Origin);
    if (Around && (Flags & Writes || !Around->States.hasBadUnits())) {
      checkStates(*CurrentTable, Tried, *Around);
      return;
    }
    // One by one, to name the first bad element.
    for (Tried.Size = Array->ElementSize; Tried.At < Begin + Size;
         Tried.At += Tried.Size) {
      Around = sectionFor(*CurrentTable, Tried, *Origin);
      if (!Around) {
        checkOutside(*CurrentTable, Tried, Origin);
        return;
      }
      // The copy is not followed, so a result must be blamed now.
      if (const uint64_t Token = checkStates(*CurrentTable, Tried, *Around);
          Token && !holdsPoison(Tried.At, bytesIn(Token)))
        reportUse(*CurrentTable, Token, Where);
    }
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
void __ompxray_pass_pointer(const uint8_t *IsRebuilt, const void *Pointer,
                            uint32_t Flags, const Source *Where) {
  if (*IsRebuilt || !CurrentTable || isOnChip(Pointer))
    return;
  const uint64_t At = addressOf(Pointer);
  const Section *Origin = listedFor(*CurrentTable, At);
  if (Origin && (Origin->Use != Policy::Allow ||
                 ((Flags & Writes) && Origin->States.hasBadUnits())))
    report(*CurrentTable, Problem::Escaped, {At, At, 1, Flags, Where}, *Origin);
}
}
