#include "runtime/Inspection.h"

#include "checks/Classify.h"
#include "checks/Listing.h"
#include "checks/Members.h"
#include "checks/PointerAdvice.h"
#include "checks/Pointers.h"
#include "report/TextFormat.h"
#include "runtime/PendingLinks.h"
#include "runtime/State.h"
#include "support/Hash.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"

#include <algorithm>
#include <unordered_set>

namespace ompxray {
namespace {

struct ThreadCache {
  /// Spares a launch the lock on State::Signatures.
  std::unordered_map<const Site *, const Signature *> Signatures;
  WalkCache Walks;
  /// The fingerprints of suspects that their kernel was seen to leave as they
  /// were.
  std::unordered_set<std::size_t> LeftUnset;
};

const Signature &signatureOf(State &Run, const Launch &L) {
  const Signature *&Known = ThreadLocal<ThreadCache>::get().Signatures[L.Where];
  if (Known)
    return *Known;
  Symbols &Program = Run.Ctx.Program;
  auto Read =
      std::make_unique<Signature>(Program, L, Program.parametersOf(*L.Where));
  if (Read->hasUntypedObjects())
    Run.Report.noteSkippedCheck(
        "pointers inside some objects",
        "the debug information lacks their types, so they are only guessed at",
        Gap::Expected);
  Known = Run.Signatures.lock()
              ->try_emplace(L.Where, std::move(Read))
              .first->second.get();
  return *Known;
}

void judgeArguments(State &Run, Activity &Current) {
  const Launch &L = Current.L;
  const bool Real = L.Where->Kind != Operation::ApiCall;
  for (std::size_t Index = 0; Index < L.Arguments.size(); ++Index) {
    const Argument &Item = L.Arguments[Index];
    if (!needsJudging(L, Item))
      continue;
    const PointerFacts Facts = classify(Run.Ctx, Item.Value, L.DeviceNumber,
                                        isTranslated(Item.PassedAs));
    if (Real && isZeroLengthSection(Item.PassedAs) && !L.On.SkipsMaps)
      Run.Sections.lock()->add(L, Item, Facts.Kind);
    if (auto Verdict = judge(Run.Ctx, L, Index, Facts))
      Current.BadPointers.push_back(*Verdict);
  }
}

void printRequestedInfo(State &Run, const Activity &Current) {
  const auto Print = [&Run](const Listing &List) {
    if (!List.Lines.empty())
      Run.Report.print(listText(List.Heading, List.Lines));
  };
  if (Run.wants(InfoFlag::ZeroLengthSections))
    Print(listSections(Run.Ctx, Current.L));
  if (Run.wants(InfoFlag::LaunchPointers) && Current.L.isKernel())
    Print(listPointers(Run.Ctx, Current.L, Current.BadPointers));
}

/// Notes leave their callers out, so that a clean launch walks no stack.
std::size_t fingerprintOf(const Launch &L, const BadPointer &Pointer,
                          std::size_t Callers) {
  if (Pointer.Inside && Pointer.Inside->InGlobal)
    return hashOf(Pointer.Inside->Fingerprint, Pointer.Kind, Pointer.Reason);
  const Argument &Item = L.Arguments[Pointer.Index];
  return hashOf(L.Where, Item.Ordinal, Item.Name, Pointer.Kind, Pointer.Reason,
                Pointer.Inside ? Pointer.Inside->Fingerprint : 0,
                Pointer.level() == Severity::Note ? 0 : Callers);
}

} // namespace

void findSuspects(Activity &Current) {
  State &Run = state();
  const Launch &L = Current.L;
  judgeArguments(Run, Current);
  if (L.Where->Kind == Operation::Enter)
    return;
  for (const std::string &Omission :
       judgeMembers(Run.Ctx, L, ThreadLocal<ThreadCache>::get().Walks,
                    Current.BadPointers))
    Run.Report.noteSkippedCheck("pointers beyond a limit",
                                Omission + ", " + phraseOf(L.Where->Recorded),
                                Gap::Expected);
}

void reportSuspects(const Launch &L, std::span<const BadPointer> BadPointers) {
  State &Run = state();
  const bool Warns = std::ranges::count(BadPointers, Downgrade::None,
                                        &BadPointer::Reason) != 0;
  const std::size_t Callers =
      !Warns ? 0
             : hashOfRange(L.Where->Api == Vendor::None
                               ? callersOf(L.Where->ReturnAddress)
                               : currentStack());
  for (const BadPointer &Pointer : BadPointers) {
    const std::size_t Fingerprint = fingerprintOf(L, Pointer, Callers);
    Run.Report.report(Fingerprint, Pointer.subjects(),
                      [&] { return explain(Run.Ctx, L, Pointer); });
    if (Pointer.Reason == Downgrade::MayBeLinkedLater)
      awaitLink(Fingerprint, L, Pointer);
  }
}

void reportAll(const Site &Where, std::span<const LazyFinding> Findings) {
  if (Findings.empty())
    return;
  const std::size_t Callers = hashOfRange(callersOf(Where.ReturnAddress));
  for (const LazyFinding &Found : Findings)
    state().Report.report(hashOf(Found.Fingerprint, Callers), Found.About,
                          Found.Explain);
}

void inspectTyped(Activity &Current) {
  findSuspects(Current);
  printRequestedInfo(state(), Current);
  if (Current.ChecksAccesses || Current.BadPointers.empty())
    return;
  const Launch &L = Current.L;
  const auto IsUnsettled = [&](const BadPointer &Pointer) {
    return Pointer.Reason == Downgrade::None && mayBeSetByKernel(L, Pointer) &&
           !ThreadLocal<ThreadCache>::get().LeftUnset.contains(
               fingerprintOf(L, Pointer, 0));
  };
  if (!Current.WaitsForKernel || state().Report.mayStopKernels() ||
      std::ranges::none_of(Current.BadPointers, IsUnsettled))
    return reportSuspects(L, Current.BadPointers);
  std::vector<BadPointer> Settled;
  std::ranges::partition_copy(Current.BadPointers,
                              std::back_inserter(Current.Unsettled),
                              std::back_inserter(Settled), IsUnsettled);
  reportSuspects(L, Settled);
}

void settleSuspects(Activity &Current) {
  std::vector<BadPointer> BadPointers = std::exchange(Current.Unsettled, {});
  for (BadPointer &Pointer : BadPointers)
    if (wasSetByKernel(state().Ctx, Current.L, Pointer))
      Pointer.Reason = Downgrade::SetByKernel;
    else
      ThreadLocal<ThreadCache>::get().LeftUnset.insert(
          fingerprintOf(Current.L, Pointer, 0));
  reportSuspects(Current.L, BadPointers);
}

void inspect(Activity &Current) {
  if (Current.L.isKernel())
    signatureOf(state(), Current.L).applyTo(Current.L);
  inspectTyped(Current);
}

} // namespace ompxray
