// The functions that the GCC plugin calls at accesses. Those with a site are of
// code that a kernel may run.
#include "HostCells.h"
#include "frontends/gcc/Kernel.h"
#include "frontends/libgomp/Descriptors.h"
#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/rebuilt/UnsetOfHost.h"
#include "model/TrapCells.h"

using namespace ompxray;
using gcc::AccessSite;
using gcc::Kernel;

namespace {

/// GCC returns a complex number as it would this.
struct WordPair {
  std::uint64_t First, Second;
};

/// A function, and the token of what it has returned.
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local WordPair LatestResult{};

/// A value with only some bytes unset may be several members, or hold padding.
std::uint64_t ifWhollyUnset(std::uint64_t Token, std::uint64_t Size) {
  return Size <= layout::BytesInToken &&
                 layout::bytesIn(Token) == (1U << Size) - 1
             ? Token
             : 0;
}

/// False for nearly all accesses of the host.
[[gnu::always_inline]] inline bool mayBeTrapped(Address At, std::uint64_t Size,
                                                layout::CellBytes Tested) {
  const auto &[Cells, Mask] = ompxray_host_cells;
  const std::uint64_t Cell = *pointerTo<const std::uint64_t>(
      addressOf(Cells) + (At >> layout::HostCells::Shift & Mask));
  return (Cell >> 8 * Tested.First & Tested.mask()) ||
         At % layout::LineSize + Size > layout::LineSize;
}

// A function that only seems to be the host's can still run in a kernel, where
// it goes unchecked.
[[gnu::noinline]] std::uint64_t loadOnHost(Address At, std::uint64_t Size,
                                           bool OnlyCopies, Address Code) {
  if (Kernel::current() || !Size)
    return 0;
  rebuilt::read({{At, Size}, Size, OnlyCopies, Code});
  return Size <= layout::BytesInToken
             ? ifWhollyUnset(rebuilt::tokenOf({At, Size}, Code), Size)
             : 0;
}

/// An unset value is noted with the bytes that it has, so it is stored here
/// first.
[[gnu::noinline]] void storeOnHost(Address At, std::uint64_t Size,
                                   std::uint64_t Value, std::uint64_t Token,
                                   Address Code) {
  if (Kernel::current() || !Size)
    return;
  rebuilt::write({At, Size}, Code);
  if (!Token)
    return;
  std::memcpy(pointerTo(At), &Value, Size);
  rebuilt::noteUnsetStore(At, layout::unsetToken((1U << Size) - 1, Token));
}

bool hasUnsetNotes() { return __ompxray_has_unset(__ompxray_unmapped()); }

/// A function's own variables lie close together.
AddressRange stackAround(Address At) {
  constexpr std::uint64_t Reach = 4096;
  return {At - Reach, 2 * Reach};
}

/// Returns the address to use. Last is as for ompxray_race_access.
[[gnu::always_inline]] inline Address
checkInKernel(Kernel &Own, AccessSite &Site, Address Base, Address At,
              std::uint64_t Size, std::uint64_t Last, std::uint64_t &Token) {
  const Kernel::Target &Found = Own.resolve(Base, Site.Flags);
  At += Found.Distance;
  const auto Flags = static_cast<std::uint32_t>(Site.Flags);
  const bool IsMapped = Found.Section->Begin != 0;
  const void *Start = pointerTo(Base + Found.Distance);
  Address Allowed = At;
  if (Size > layout::LineSize) {
    if (!__ompxray_check_range(Start, pointerTo(At), Size, Flags, &Site.Where))
      Allowed = 0;
  } else if (const std::uint64_t Answer =
                 __ompxray_check(Found.Section, Start, pointerTo(At), Size,
                                 Flags, &Site.Where)) {
    (layout::bytesIn(Answer) ? Token : Allowed) = Answer;
  }
  if (IsMapped && Allowed == At)
    Own.Loops.access(Site.Race, At, Last);
  const layout::Section &Around = *Found.Section;
  if ((Flags & layout::Writes) || Found.Distance || Size != Site.Race.Size ||
      Around.QuietEnd < At + Size || At < Around.Begin)
    return Allowed;
  // What is not mapped, such as a descriptor, has no known extent.
  if (!IsMapped)
    Own.pass(Site, {At, 1}, Kernel::Races::AreNotChecked);
  else if (!Own.Loops.checksRaces() || Site.Race.QuietBegin == Around.Begin)
    Own.pass(Site, {Around.Begin, Around.QuietEnd - Around.Begin - Size + 1},
             Own.Loops.checksRaces() ? Kernel::Races::AreQuiet
                                     : Kernel::Races::AreNotChecked);
  return Allowed;
}

/// An object too large for the kernels' stand-in memory is accessed all the
/// same.
Address orOriginal(Address Allowed, Address At) {
  return Allowed ? Allowed : At;
}

} // namespace

OMPXRAY_HOOK std::uint64_t ompxray_gcc_host_load(Address At,
                                                 std::uint64_t Size) {
  return mayBeTrapped(At, Size, layout::TestedBeforeRead)
             ? loadOnHost(At, Size, false, OMPXRAY_CALLER)
             : 0;
}

OMPXRAY_HOOK std::uint64_t ompxray_gcc_host_copy(Address At,
                                                 std::uint64_t Size) {
  return mayBeTrapped(At, Size, layout::TestedBeforeRead)
             ? loadOnHost(At, Size, true, OMPXRAY_CALLER)
             : 0;
}

OMPXRAY_HOOK void ompxray_gcc_host_store(Address At, std::uint64_t Size,
                                         std::uint64_t Value,
                                         std::uint64_t Token) {
  if (Token || mayBeTrapped(At, Size, layout::TestedBeforeWrite))
    storeOnHost(At, Size, Value, Token, OMPXRAY_CALLER);
}

/// Returns the address to use, and the token.
OMPXRAY_HOOK WordPair ompxray_gcc_load(AccessSite *Site, Address Base,
                                       Address At) {
  const std::uint64_t Size = Site->Race.Size;
  Kernel *Own = Kernel::current();
  if (!Own)
    return {At, mayBeTrapped(At, Size, layout::TestedBeforeRead)
                    ? loadOnHost(At, Size, Site->Flags & gcc::OnlyCopies,
                                 OMPXRAY_CALLER)
                    : 0};
  std::uint64_t Token = 0;
  if (!(Site->Flags & gcc::IsLocal))
    At = orOriginal(checkInKernel(*Own, *Site, Base, At, Size, 0, Token), At);
  else if (!hasUnsetNotes())
    Own->pass(*Site, stackAround(At), Kernel::Races::AreNotChecked);
  else if (Size <= layout::BytesInToken)
    Token = __ompxray_unset_load(pointerTo(At), Size, &Site->Where);
  return {At, Token ? ifWhollyUnset(Token, Size) : 0};
}

/// Returns the address to use.
OMPXRAY_HOOK Address ompxray_gcc_store(AccessSite *Site, Address Base,
                                       Address At, std::uint64_t Value,
                                       std::uint64_t Token) {
  const std::uint64_t Size = Site->Race.Size;
  Kernel *Own = Kernel::current();
  if (!Own) {
    if (Token || mayBeTrapped(At, Size, layout::TestedBeforeWrite))
      storeOnHost(At, Size, Value, Token, OMPXRAY_CALLER);
    return At;
  }
  if (std::uint64_t Unused = 0; !(Site->Flags & gcc::IsLocal))
    At = orOriginal(checkInKernel(*Own, *Site, Base, At, Size, Value, Unused),
                    At);
  else if (hasUnsetNotes())
    __ompxray_unset_forget(pointerTo(At), Size, &Site->Where);
  else
    Own->pass(*Site, stackAround(At), Kernel::Races::AreNotChecked);
  if (Token) [[unlikely]] {
    Own->stopPassing();
    std::memcpy(pointerTo(At), &Value, Size);
    __ompxray_unset_store(pointerTo(At), Size, Token,
                          ~std::uint64_t{0} >> (64 - 8 * Size),
                          (Site->Flags & gcc::StoresResult) != 0, &Site->Where);
  }
  return At;
}

/// For an atomic access, and for one of memcpy's or memset's. Returns the
/// address and the size to use.
OMPXRAY_HOOK WordPair ompxray_gcc_range(AccessSite *Site, Address Base,
                                        Address At, std::uint64_t Size) {
  Kernel *Own = Kernel::current();
  if (!Own && (Site->Flags & layout::Reads))
    loadOnHost(At, Size, Site->Flags & layout::DefersUse, OMPXRAY_CALLER);
  if (!Own && (Site->Flags & layout::Writes))
    storeOnHost(At, Size, 0, 0, OMPXRAY_CALLER);
  if (!Own || !Size || (Site->Flags & gcc::IsLocal))
    return {At, Size};
  std::uint64_t Token = 0;
  const Address Allowed =
      checkInKernel(*Own, *Site, Base, At, Size, Size, Token);
  return Allowed ? WordPair{Allowed, Size} : WordPair{At, 0};
}

/// After a copy from memory to memory. Site is null in the host's own code.
OMPXRAY_HOOK void ompxray_gcc_copied(const AccessSite *Site, Address Into,
                                     Address From, std::uint64_t Size) {
  if (!Kernel::current())
    return rebuilt::noteUnsetCopy(Into, {From, Size}, OMPXRAY_CALLER);
  Kernel::current()->stopPassing();
  if (Site && Size)
    __ompxray_unset_copy(pointerTo(Into), nullptr, pointerTo(From), nullptr, 0,
                         Size, &Site->Where);
}

/// After an atomic update by a value with that token.
OMPXRAY_HOOK void ompxray_gcc_updated(const AccessSite *Site, Address At,
                                      std::uint64_t Size, std::uint64_t Token) {
  if (!Token)
    return;
  if (!Kernel::current())
    return rebuilt::reportUnsetUse(Token, OMPXRAY_CALLER);
  Kernel::current()->stopPassing();
  if (Site)
    __ompxray_unset_update(pointerTo(At), Size, Token, &Site->Where);
}

/// Function is a number that its own unit knows it by.
OMPXRAY_HOOK void ompxray_gcc_return(std::uint64_t Function,
                                     std::uint64_t Token) {
  LatestResult = {Function, Token};
}

OMPXRAY_HOOK std::uint64_t ompxray_gcc_result(std::uint64_t Function) {
  const auto [Returned, Token] = std::exchange(LatestResult, {});
  return Returned == Function ? Token : 0;
}

OMPXRAY_HOOK void ompxray_gcc_use(const AccessSite *Site, std::uint64_t Token) {
  if (Token && Kernel::current())
    __ompxray_unset_use(Token, &Site->Where);
  else if (Token)
    rebuilt::reportUnsetUse(Token, OMPXRAY_CALLER);
}

/// For a routine of libgfortran. Site is null in the host's own code, and
/// Result is read only for ArrayUse::CopyFront.
OMPXRAY_HOOK void ompxray_gcc_array(const AccessSite *Site,
                                    const gcc::ArrayDescriptor *Given,
                                    std::uint64_t Use,
                                    const gcc::ArrayDescriptor *Result) {
  using fortran::ArrayUse;
  const auto How = static_cast<ArrayUse>(Use);
  if (!Given || (Kernel::current() ? !Site || How == ArrayUse::CopyFront
                                   : !rebuilt::mayHaveTraps()))
    return;
  const fortran::Descriptor Array = gomp::descriptorOf(*Given);
  // libgfortran makes no temporary for a contiguous argument.
  unsigned Runs = 0;
  if (How == ArrayUse::CopyIn)
    forEachRun(Array, [&Runs](Address, std::uint64_t) { ++Runs; });
  if (Runs == 1)
    return;
  if (Kernel::current())
    return __ompxray_check_array(&Array, How, &Site->Where);
  rebuilt::useArray(Array, How,
                    How == ArrayUse::CopyFront ? gomp::descriptorOf(*Result)
                                               : Array,
                    OMPXRAY_CALLER);
}

/// For a scalar of a statement of input or output.
OMPXRAY_HOOK void ompxray_gcc_item(Address At, std::uint64_t Size,
                                   std::uint64_t IsOutput) {
  if (Kernel::current() || !Size)
    return;
  if (IsOutput)
    rebuilt::copyOut({At, Size}, Size, OMPXRAY_CALLER);
  else
    rebuilt::write({At, Size}, OMPXRAY_CALLER);
}

/// Before a number is written, or with no Size all of an array. Formatting one
/// is a use of it, unlike writing its bytes.
OMPXRAY_HOOK void ompxray_gcc_output(const std::int32_t *Statement, Address At,
                                     std::uint64_t Size) {
  constexpr std::int32_t IsListDirected = 1 << 7, HasFormat = 1 << 12;
  constexpr int LastNumericType = 4;
  if (Kernel::current() || !At || !access::mayHaveUnset() ||
      !(*Statement & (IsListDirected | HasFormat)))
    return;
  const Address Code = OMPXRAY_CALLER;
  std::uint64_t Token = 0;
  const auto Take = [&](Address Begin, std::uint64_t Bytes,
                        std::uint64_t Step) {
    if (Step && Step <= layout::BytesInToken &&
        rebuilt::hasReadTraps({Begin, Bytes}))
      for (std::uint64_t Offset = 0; Offset < Bytes && !Token; Offset += Step)
        Token =
            ifWhollyUnset(rebuilt::tokenOf({Begin + Offset, Step}, Code), Step);
  };
  if (const auto *Array = pointerTo<const gcc::ArrayDescriptor>(At); Size)
    Take(At, Size, Size);
  else if (Array->Type <= LastNumericType)
    forEachRun(gomp::descriptorOf(*Array),
               [&](Address Begin, std::uint64_t Bytes) {
                 Take(Begin, Bytes, Array->ElementSize);
               });
  if (Token)
    rebuilt::reportUnsetUse(Token, Code);
}
