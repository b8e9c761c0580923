#include "access/HostReads.h"

#include "access/Checker.h"
#include "checks/HostAccesses.h"
#include "runtime/State.h"
#include "support/Hash.h"

namespace ompxray::access {
namespace {

/// The widest single load; more is a memcpy.
constexpr std::uint64_t WidestLoad = 16;

/// What a verdict on Inside speaks for: all of Whole, or only the part on which
/// the program means it.
AddressRange reachOf(Address Inside, FindingKind Kind, AddressRange Whole) {
  return Whole.intersection(
      state().Report.ignoredRanges().around(Inside, Kind).value_or(Whole));
}

// These two remove the traps that would only repeat their verdict. Bytes is
// the part of a read in one line.

std::optional<HostRead> judgeLive(TrackedSection &Section, AddressRange Bytes) {
  constexpr Address BlockSize = 1 << 16;
  const AddressRange Block = Section.range().intersection(
      {Bytes.Begin - Bytes.Begin % BlockSize, BlockSize});
  const Address Line = lineOf(Bytes.Begin);
  if (!traps::isUnchanged(Line)) {
    Section.dismiss(Block);
    return std::nullopt;
  }
  if (!Section.differs(Line, bytesOf(Bytes, Line) & traps::readTrapsOf(Line))) {
    Section.dismissEqualUnits(Block);
    return std::nullopt;
  }
  Section.dismiss(
      reachOf(Bytes.Begin, FindingKind::StaleHostRead, Section.range()));
  return HostRead{Bytes,
                  0,
                  Section.record(),
                  Section.KernelWriter,
                  std::nullopt,
                  Bytes.Begin >= Section.EscapedFrom};
}

std::optional<HostRead> judgeLost(const StaleHostRange &Lost,
                                  AddressRange Bytes) {
  const bool IsSure = Lost.IsTrusted &&
                      traps::isUnchanged(lineOf(Bytes.Begin)) &&
                      !(Lost.Frame && Lost.Frame->hasReturned({}, 0));
  traps::untrapReads(
      IsSure ? reachOf(Bytes.Begin, FindingKind::StaleHostRead, Lost.Host)
             : Lost.Host);
  return IsSure ? std::optional(Lost.Read) : std::nullopt;
}

/// Bytes start at a trapped one, and lie in one word.
std::optional<HostRead> judgeStale(Checker &Checks, AddressRange Bytes) {
  std::optional<HostRead> Found;
  bool IsMapped = false;
  Checks.atHost({Bytes.Begin, 1},
                [&](DeviceChecker &, TrackedSection &Section) {
                  IsMapped = true;
                  if (Section.KernelWriter && !Found)
                    Found = judgeLive(Section, Bytes);
                });
  if (const StaleHostRange *Lost =
          IsMapped ? nullptr : Checks.LostResults.find(Bytes.Begin))
    Found = judgeLost(*Lost, Bytes);
  traps::untrapReads(lineOf(Bytes.Begin), bytesOf(Bytes, lineOf(Bytes.Begin)));
  return Found;
}

bool isPoison(AddressRange Bytes) {
  return std::ranges::all_of(
      std::span(pointerTo<std::uint8_t>(Bytes.Begin), Bytes.Size),
      [](std::uint8_t Next) { return Next == layout::PoisonByte; });
}

/// Whether a trapped byte holds what a copy of uninitialized data has put
/// there.
bool arrivedUnset(Address Byte) {
  return isPoison({Byte, 1}) && CheckerLock()->UnsetCopies.find(Byte);
}

void report(HostRead Read, AddressRange Bytes, Address Code,
            bool IsUninitialized) {
  Read.Code = Code;
  Read.Bytes = Bytes;
  State &Run = state();
  Run.Report.report(hashOf(Code, Read.Cause, Read.Mapping.Name, IsUninitialized,
                           Read.MayBeOverwritten),
                    {Bytes}, [&] {
                      return IsUninitialized
                                 ? explainUnsetHostRead(Run.Ctx, Read)
                                 : explainStaleHostRead(Run.Ctx, Read);
                    });
}

} // namespace

bool isUnsetOnHost(AddressRange Bytes) {
  bool AllAreTrapped = true;
  forEachLine(Bytes, [&](Address Line, ByteMask Part) {
    AllAreTrapped &= !(Part & ~traps::readTrapsOf(Line));
  });
  return AllAreTrapped && isPoison(Bytes) && arrivedUnset(Bytes.Begin);
}

void reportUnsetUse(AddressRange Bytes, Address Code) {
  std::optional<StaleHostRange> Copy;
  if (const CheckerLock Checks;
      const StaleHostRange *Found = Checks->UnsetCopies.find(Bytes.Begin))
    Copy = *Found;
  if (!Copy)
    return;
  traps::untrapReads(
      reachOf(Bytes.Begin, FindingKind::UninitializedRead, Copy->Host));
  report(Copy->Read, Bytes, Code, true);
}

void judgeHostRead(const HostLoad &Load) {
  const AddressRange Bytes = Load.Bytes;
  for (Address Next = Bytes.Begin; Next < Bytes.end();) {
    const Address First = traps::firstReadTrapIn({Next, Bytes.end() - Next});
    if (!First)
      return;
    const AddressRange Element{First - (First - Bytes.Begin) % Load.ElementSize,
                               Load.ElementSize};
    const AddressRange InWord =
        Element.intersection({First, WordSize - First % WordSize});
    if (!Load.MayOnlyCopy && isUnsetOnHost(Element)) {
      reportUnsetUse(Element, Load.Code);
      Next = Element.end();
    } else if (arrivedUnset(First)) {
      Next = isPoison(InWord) ? InWord.end() : First + 1;
    } else {
      const auto Stale = judgeStale(*CheckerLock(), InWord);
      if (Stale) {
        const bool NamesLoad = Element.Size <= WidestLoad &&
                               Stale->Mapping.hostRange().contains(Element);
        report(*Stale,
               NamesLoad
                   ? Element
                   : Element.intersection({First - First % WordSize, WordSize}),
               Load.Code, false);
      }
      Next = InWord.end();
    }
  }
}

void hostPointerEscaped(Address Begin) {
  const CheckerLock Checks;
  bool IsMapped = false;
  Checks->atHost({Begin, 1}, [&](DeviceChecker &, TrackedSection &Section) {
    IsMapped = true;
    Section.EscapedFrom = std::min(Section.EscapedFrom, Begin);
  });
  if (IsMapped)
    Checks->noteEscape(Begin);
  if (!traps::readTrapsOf(lineOf(Begin)) || IsMapped)
    return;
  if (const StaleHostRange *Lost = Checks->LostResults.find(Begin))
    traps::untrapReads({Begin, Lost->Host.end() - Begin});
}

} // namespace ompxray::access
