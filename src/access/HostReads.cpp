#include "access/HostReads.h"

#include "access/PrivateResults.h"
#include "checks/Classify.h"
#include "checks/Downgrades.h"
#include "model/HostTraps.h"

namespace ompxray::access {
namespace {

/// The widest single load; more is a memcpy.
constexpr std::uint64_t WidestLoad = 16;

/// What a verdict on Inside speaks for: all of Whole, or only the part on which
/// the program means it.
AddressRange reachOf(Checker &Checks, Address Inside, FindingKind Kind,
                     AddressRange Whole) {
  return Whole.intersection(
      Checks.Ctx.Ignored.around(Inside, Kind).value_or(Whole));
}

// These two remove the traps that would only repeat their verdict. Bytes is
// the part of a read in one line.

std::optional<HostRead> checkMapped(Checker &Checks, TrackedSection &Section,
                                    AddressRange Bytes) {
  constexpr Address BlockSize = 1 << 16;
  const AddressRange Block = Section.range().intersection(
      {Bytes.Begin - Bytes.Begin % BlockSize, BlockSize});
  const Address Line = lineOf(Bytes.Begin);
  if (!traps::isUnchanged(Line)) {
    Section.dismiss(Block);
    return std::nullopt;
  }
  const ByteMask Trapped = bytesOf(Bytes, Line) & traps::readTrapsOf(Line);
  const bool Differs = Section.differs(Line, Trapped);
  const Site *OverwrittenAt = !Differs && Bytes.Begin < Section.EscapedFrom &&
                                      Section.wasOverwritten(Line, Trapped)
                                  ? Section.OverwrittenAt
                                  : nullptr;
  if (!Differs && !OverwrittenAt) {
    Section.dismissEqualUnits(Block);
    return std::nullopt;
  }

  const CopyState State = Section.state();
  Section.dismiss(reachOf(Checks, Bytes.Begin, FindingKind::StaleHostRead,
                          Section.range()));
  return HostRead{Bytes,
                  0,
                  Section.record(),
                  Section.KernelWriter,
                  std::nullopt,
                  Bytes.Begin >= Section.EscapedFrom,
                  std::nullopt,
                  OverwrittenAt,
                  nullptr,
                  State};
}

std::optional<HostRead>
checkUnmapped(Checker &Checks, const StaleHostRange &Lost, AddressRange Bytes) {
  const bool IsSure = Lost.IsTrusted &&
                      traps::isUnchanged(lineOf(Bytes.Begin)) &&
                      !(Lost.Frame && Lost.Frame->hasReturned({}, 0));
  traps::untrapReads(IsSure ? reachOf(Checks, Bytes.Begin,
                                      FindingKind::StaleHostRead, Lost.Host)
                            : Lost.Host);
  return IsSure ? std::optional(Lost.Read) : std::nullopt;
}

/// Bytes start at a trapped one, and lie in one word.
std::optional<HostRead> checkStale(Checker &Checks, AddressRange Bytes) {
  const CheckerLock Lock;
  std::optional<HostRead> Found;
  bool IsMapped = false;
  Checks.atHost({Bytes.Begin, 1},
                [&](DeviceChecker &, TrackedSection &Section) {
                  IsMapped = true;
                  if (Section.KernelWriter && !Found)
                    Found = checkMapped(Checks, Section, Bytes);
                });
  if (const StaleHostRange *Lost =
          IsMapped ? nullptr : Checks.LostResults.find(Bytes.Begin))
    Found = checkUnmapped(Checks, *Lost, Bytes);
  traps::untrapReads(lineOf(Bytes.Begin), bytesOf(Bytes, lineOf(Bytes.Begin)));
  return Found;
}

/// A scalar's trap is removed at its first read.
std::optional<LostPrivateWrite> takePrivateWrite(Checker &Checks,
                                                 Address Begin) {
  const CheckerLock Lock;
  const auto Node = Checks.PrivateWrites.extract(Begin);
  if (!Node)
    return std::nullopt;
  const LostPrivateWrite &Lost = Node.mapped();
  const bool IsSure = traps::isUnchanged(lineOf(Begin)) &&
                      !(Lost.Frame && Lost.Frame->hasReturned({}, 0));
  if (IsSure)
    traps::untrapReads(Lost.Bytes);
  return IsSure ? std::optional(Lost) : std::nullopt;
}

bool isPoison(AddressRange Bytes) {
  return std::ranges::all_of(
      std::span(pointerTo<std::uint8_t>(Bytes.Begin), Bytes.Size),
      [](std::uint8_t Next) { return Next == layout::PoisonByte; });
}

/// Whether a trapped byte holds what a copy of uninitialized data has put
/// there.
bool arrivedUnset(Checker &Checks, Address Byte) {
  if (!isPoison({Byte, 1}))
    return false;
  const CheckerLock Lock;
  return Checks.UnsetCopies.find(Byte);
}

/// Whether a copy from a device has left all of Bytes uninitialized.
bool isUnsetOnHost(Checker &Checks, AddressRange Bytes) {
  bool AllAreTrapped = true;
  forEachLine(Bytes, [&](Address Line, ByteMask Part) {
    AllAreTrapped &= !(Part & ~traps::readTrapsOf(Line));
  });
  return AllAreTrapped && isPoison(Bytes) && arrivedUnset(Checks, Bytes.Begin);
}

} // namespace

void reportUnsetUse(Checker &Checks, AddressRange Bytes, Address Code) {
  std::optional<StaleHostRange> Copy;
  if (const CheckerLock Lock;
      const StaleHostRange *Found = Checks.UnsetCopies.find(Bytes.Begin))
    Copy = *Found;
  if (!Copy)
    return;
  traps::untrapReads(
      reachOf(Checks, Bytes.Begin, FindingKind::UninitializedRead, Copy->Host));
  Copy->Read.Bytes = Bytes;
  Copy->Read.Code = Code;
  Checks.Ctx.report({FindingKind::UninitializedRead, Severity::Error,
                     UninitializedHostRead{Copy->Read}});
}

void checkHostLoad(Checker &Checks, const HostLoad &Load) {
  const AddressRange Bytes = Load.Bytes;
  if (Load.MayOnlyCopy && Bytes.Size <= LineSize &&
      isUnsetOnHost(Checks, Bytes)) {
    Load.UnsetToken = layout::unsetToken(Bytes.Begin, Bytes.Size);
    return;
  }
  for (Address Next = Bytes.Begin; Next < Bytes.end();) {
    const Address First = traps::firstReadTrapIn({Next, Bytes.end() - Next});
    if (!First)
      return;
    const AddressRange Element{First - (First - Bytes.Begin) % Load.ElementSize,
                               Load.ElementSize};
    const AddressRange InWord =
        Element.intersection({First, WordSize - First % WordSize});
    if (!Load.MayOnlyCopy && isUnsetOnHost(Checks, Element)) {
      reportUnsetUse(Checks, Element, Load.Code);
      Next = Element.end();
    } else if (arrivedUnset(Checks, First)) {
      Next = isPoison(InWord) ? InWord.end() : First + 1;
    } else if (auto Lost = takePrivateWrite(Checks, First)) {
      Lost->Code = Load.Code;
      Checks.Ctx.report(
          {FindingKind::LostFirstprivateWrite, Severity::Warning, *Lost});
      Next = Lost->Bytes.end();
    } else {
      if (auto Stale = checkStale(Checks, InWord)) {
        const bool NamesLoad = Element.Size <= WidestLoad &&
                               Stale->Mapping.hostRange().contains(Element);
        Stale->Bytes =
            NamesLoad
                ? Element
                : Element.intersection({First - First % WordSize, WordSize});
        Stale->Code = Load.Code;
        Checks.Ctx.report(
            Stale->OverwrittenAt
                ? Finding{FindingKind::OverwrittenResult, Severity::Warning,
                          OverwrittenResult{*Stale}}
                : downgraded({FindingKind::StaleHostRead, Severity::Warning,
                              StaleHostRead{*Stale}}));
      }
      Next = InWord.end();
    }
  }
}

void checkForDeviceMemory(Checker &Checks, AddressRange Bytes, bool Writes,
                          Address Code) {
  std::optional<int> Owner;
  {
    const CheckerLock Lock;
    Owner = Checks.guardingDeviceOf(Bytes.Begin);
  }
  if (Owner)
    Checks.Ctx.report(
        {FindingKind::DeviceMemoryAccess, Severity::Error,
         DeviceMemoryAccess{Bytes, Writes, Code,
                            classify(Checks.Ctx, Bytes.Begin, *Owner, false)}});
}

void hostPointerEscaped(Checker &Checks, Address Begin) {
  const CheckerLock Lock;
  bool IsMapped = false;
  Checks.atHost({Begin, 1}, [&](DeviceChecker &, TrackedSection &Section) {
    IsMapped = true;
    Section.EscapedFrom = std::min(Section.EscapedFrom, Begin);
    Checks.noteEscape(Section, Begin);
  });
  Checks.forgetPrivateWrites({Begin, 1});
  if (const LostPrivateWrite *Lost = Checks.PrivateResults.find(Begin))
    forgetPrivateResults(Checks, {Begin, Lost->Bytes.end() - Begin});
  if (!traps::readTrapsOf(lineOf(Begin)) || IsMapped)
    return;
  if (const StaleHostRange *Lost = Checks.LostResults.find(Begin))
    traps::untrapReads({Begin, Lost->Host.end() - Begin});
}

} // namespace ompxray::access
