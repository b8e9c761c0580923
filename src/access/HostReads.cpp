#include "access/HostReads.h"

#include "access/Checker.h"
#include "checks/HostAccesses.h"
#include "runtime/State.h"
#include "support/Hash.h"

namespace ompxray::access {
namespace {

/// The widest single load; more is a loop's or a memcpy's.
constexpr std::uint64_t WidestLoad = 16;

struct Verdict {
  std::optional<HostRead> Bad;
  bool IsUninitialized = false;
};

bool isPoison(AddressRange Bytes) {
  return std::ranges::all_of(
      std::span(pointerTo<std::uint8_t>(Bytes.Begin), Bytes.Size),
      [](std::uint8_t Next) { return Next == layout::PoisonByte; });
}

AddressRange wordAt(Address Inside) {
  return {Inside - Inside % WordSize, WordSize};
}

/// Each of these three removes the traps that would only repeat its verdict.
/// Bytes is the part of a read in one word.
Verdict judgeUnset(const Remnant &Copy) {
  traps::untrapReads(Copy.Host);
  return {Copy.Story, true};
}

Verdict judgeLive(TrackedSection &Section, AddressRange Bytes) {
  constexpr Address Block = 1 << 16;
  if (!traps::isUnchanged(lineOf(Bytes.Begin))) {
    Section.dismiss(Section.range().intersection(
        {Bytes.Begin - Bytes.Begin % Block, Block}));
    return {};
  }
  if (!Section.differs(Bytes.intersection(Section.range()))) {
    Section.dismissEqualWords(Section.range().intersection(
        {Bytes.Begin - Bytes.Begin % Block, Block}));
    return {};
  }
  Section.dismiss(Section.range());
  return {HostRead{Bytes, 0, Section.record(), Section.KernelWriter,
                   std::nullopt, Bytes.Begin >= Section.LentFrom}};
}

Verdict judgeLost(const Remnant &Lost, AddressRange Bytes) {
  const Address Line = lineOf(Bytes.Begin);
  const AddressRange InLine = Lost.Host.intersection({Line, LineSize});
  const std::uint32_t Own = layout::wordsOf(InLine.Begin, InLine.Size);
  // With no device copy to compare, a byte is judged only with its neighbours.
  if (Bytes.Size < WordSize && (traps::readTrapsOf(Line) & Own) != Own)
    return {};
  const bool IsSure = Lost.IsTrusted && traps::isUnchanged(Line) &&
                      !(Lost.Frame && Lost.Frame->hasReturned({}, 0));
  traps::untrapReads(Lost.Host);
  if (!IsSure)
    return {};
  return {Lost.Story};
}

Verdict judgeWord(Checker &Checks, AddressRange Bytes) {
  if (const Remnant *Copy = Checks.UnsetCopies.find(Bytes.Begin);
      Copy && isPoison(wordAt(Bytes.Begin).intersection(Copy->Host)))
    return judgeUnset(*Copy);
  Verdict Found;
  bool IsMapped = false;
  Checks.atHost({Bytes.Begin, 1},
                [&](DeviceChecker &, TrackedSection &Section) {
                  IsMapped = true;
                  if (Section.KernelWriter && !Found.Bad)
                    Found = judgeLive(Section, Bytes);
                });
  const Remnant *Lost =
      IsMapped ? nullptr : Checks.LostResults.find(Bytes.Begin);
  if (Lost)
    Found = judgeLost(*Lost, Bytes);
  // Part of a word can belong to another variable, which keeps its trap.
  if (IsMapped || Bytes.Size == WordSize)
    traps::untrapReads(lineOf(Bytes.Begin), bitOf(Bytes.Begin));
  return Found;
}

} // namespace

void judgeHostRead(AddressRange Bytes, bool OnlyCopies, Address Code) {
  for (AddressRange Rest = Bytes; Rest.Size;) {
    const Address First = traps::firstReadTrapIn(Rest);
    if (!First)
      return;
    const AddressRange Word = wordAt(First).intersection(Bytes);
    Rest = {Word.end(), Bytes.end() - Word.end()};
    // A copy may carry what is uninitialized, and a wide load padding.
    if (isPoison(Word) &&
        (OnlyCopies || (Bytes.Size <= WidestLoad && !isPoison(Bytes))))
      continue;
    Verdict Found = judgeWord(*CheckerLock(), Word);
    if (!Found.Bad)
      continue;
    HostRead &Read = *Found.Bad;
    Read.Code = Code;
    Read.Bytes =
        Bytes.Size <= WidestLoad && Read.Mapping.hostRange().contains(Bytes)
            ? Bytes
            : Word;
    State &Run = state();
    Run.Report.report(
        hashOf(Code, Read.Cause, Read.Mapping.Name, Found.IsUninitialized),
        [&] {
          return Found.IsUninitialized ? explainUnsetHostRead(Run.Known, Read)
                                       : explainStaleHostRead(Run.Known, Read);
        });
  }
}

void hostDataLent(Address Begin) {
  const CheckerLock Checks;
  bool IsMapped = false;
  Checks->atHost({Begin, 1}, [&](DeviceChecker &, TrackedSection &Section) {
    IsMapped = true;
    Section.LentFrom = std::min(Section.LentFrom, Begin);
  });
  if (IsMapped)
    Checks->noteLent(Begin);
  if (!traps::readTrapsOf(lineOf(Begin)) || IsMapped)
    return;
  if (const Remnant *Lost = Checks->LostResults.find(Begin))
    traps::untrapReads({Begin, Lost->Host.end() - Begin});
}

} // namespace ompxray::access
