#include "checks/access/host/HostReads.h"

#include "checks/Classify.h"
#include "checks/Downgrades.h"
#include "checks/access/host/PrivateResults.h"
#include "checks/access/host/UnsetOnHost.h"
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

// The next two functions remove the traps that would only repeat their verdict.
// Bytes is the part of a read in one line.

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
                  Section.allocation(),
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
                  IsMapped |= Section.KernelWriter || !Section.LostEarlier;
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

} // namespace

void checkHostLoad(Checker &Checks, const HostLoad &Load) {
  const AddressRange Bytes = Load.Bytes;
  if (Load.TakesEachElement && !Load.IsFollowed)
    checkUnsetHandedOver(Checks.Ctx, Bytes, Load.ElementSize,
                         !Load.MayOnlyCopy     ? HandOver::ComputedWith
                         : Load.OnlyRearranges ? HandOver::Rearranged
                                               : HandOver::Sent,
                         Load.Code);
  for (Address Next = Bytes.Begin; Next < Bytes.end();) {
    const Address First = traps::firstReadTrapIn({Next, Bytes.end() - Next});
    if (!First)
      return;
    const AddressRange Element{First - (First - Bytes.Begin) % Load.ElementSize,
                               Load.ElementSize};
    const AddressRange InWord =
        Element.intersection({First, WordSize - First % WordSize});
    // An unset value is followed to its use.
    if (const int Unset =
            std::countr_one(unsetIn(lineOf(First)) >> First % LineSize)) {
      Next = First + Unset;
    } else if (!traps::firstReadTrapIn({First, 1})) {
      Next = First + 1;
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
  // A result may well equal what the callee writes there, as poison would not.
  forgetUnsetResults(Begin);
  const CheckerLock Lock;
  bool IsMapped = false;
  Checks.atHost({Begin, 1}, [&](DeviceChecker &, TrackedSection &Section) {
    IsMapped = true;
    Section.EscapedFrom = std::min(Section.EscapedFrom, Begin);
    Checks.noteEscape(Section, Begin);
  });
  Checks.forgetPrivateWrites({Begin, 1});
  if (const auto *Lost = Checks.PrivateResults.find(Begin))
    forgetPrivateResults(Checks, {Begin, (*Lost)->Bytes.end() - Begin});
  if (!traps::readTrapsOf(lineOf(Begin)) || IsMapped)
    return;
  if (const StaleHostRange *Lost = Checks.LostResults.find(Begin))
    traps::untrapReads({Begin, Lost->Host.end() - Begin});
}

} // namespace ompxray::access
