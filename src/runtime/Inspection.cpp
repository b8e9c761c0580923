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

struct ThreadMemory {
  /// Spares a launch the lock on State::Signatures.
  std::unordered_map<const Site *, const Signature *> Signatures;
  WalkMemory Walks;
  /// The fingerprints of suspects that their kernel was seen to leave as they
  /// were.
  std::unordered_set<std::size_t> LeftUnset;
};

const Signature &signatureOf(State &Run, const Launch &Subject) {
  const Signature *&Known =
      ThreadLocal<ThreadMemory>::get().Signatures[Subject.Where];
  if (Known)
    return *Known;
  Symbols &Program = Run.Known.Program;
  auto Read = std::make_unique<Signature>(Program, Subject,
                                          Program.parametersOf(*Subject.Where));
  if (Read->hasUntypedObjects())
    Run.Report.checkOff(
        "pointers inside some objects",
        "the debug information lacks their types, so they are only guessed at",
        Gap::Expected);
  Known = Run.Signatures.lock()
              ->try_emplace(Subject.Where, std::move(Read))
              .first->second.get();
  return *Known;
}

void judgeArguments(State &Run, Activity &Current) {
  const Launch &Subject = Current.Subject;
  const bool Real = Subject.Where->Does != Operation::ApiCall;
  for (std::size_t Index = 0; Index < Subject.Arguments.size(); ++Index) {
    const Argument &Item = Subject.Arguments[Index];
    if (!needsJudging(Subject, Item))
      continue;
    const PointerFacts Facts = classify(
        Run.Known, Item.Value, Subject.DeviceNumber, isTranslated(Item.How));
    if (Real && isZeroLengthSection(Item.How) && !Subject.On.SkipsMaps)
      Run.Sections.lock()->add(Subject, Item, Facts.Kind);
    if (auto Verdict = judge(Run.Known, Subject, Index, Facts))
      Current.Suspects.push_back(*Verdict);
  }
}

void printRequestedInfo(State &Run, const Activity &Current) {
  const auto Print = [&Run](const Listing &List) {
    if (!List.Lines.empty())
      Run.Report.print(listText(List.Heading, List.Lines));
  };
  if (Run.wants(InfoFlag::ZeroLengthSections))
    Print(listSections(Run.Known, Current.Subject));
  if (Run.wants(InfoFlag::LaunchPointers) && Current.Subject.isKernel())
    Print(listPointers(Run.Known, Current.Subject, Current.Suspects));
}

/// Notes leave their callers out, so that a clean launch walks no stack.
std::size_t fingerprintOf(const Launch &Subject, const Suspect &Pointer,
                          std::size_t Callers) {
  if (Pointer.Inside && Pointer.Inside->InGlobal)
    return hashOf(Pointer.Inside->Fingerprint, Pointer.Kind, Pointer.Because);
  const Argument &Item = Subject.Arguments[Pointer.Index];
  return hashOf(Subject.Where, Item.Ordinal, Item.Name, Pointer.Kind,
                Pointer.Because,
                Pointer.Inside ? Pointer.Inside->Fingerprint : 0,
                Pointer.level() == Severity::Note ? 0 : Callers);
}

} // namespace

void findSuspects(Activity &Current) {
  State &Run = state();
  const Launch &Subject = Current.Subject;
  judgeArguments(Run, Current);
  if (Subject.Where->Does == Operation::Enter)
    return;
  for (const std::string &Omission :
       judgeMembers(Run.Known, Subject, ThreadLocal<ThreadMemory>::get().Walks,
                    Current.Suspects))
    Run.Report.checkOff("pointers beyond a limit",
                        Omission + ", " + phraseOf(Subject.Where->Recorded),
                        Gap::Expected);
}

void reportSuspects(const Launch &Subject, std::span<const Suspect> Suspects) {
  State &Run = state();
  const bool Warns =
      std::ranges::count(Suspects, Excuse::None, &Suspect::Because) != 0;
  const std::size_t Callers =
      !Warns ? 0
             : hashOfRange(Subject.Where->Api == Vendor::None
                               ? callersOf(Subject.Where->ReturnAddress)
                               : currentStack());
  for (const Suspect &Pointer : Suspects) {
    const std::size_t Fingerprint = fingerprintOf(Subject, Pointer, Callers);
    Run.Report.report(Fingerprint, Pointer.subjects(),
                      [&] { return explain(Run.Known, Subject, Pointer); });
    if (Pointer.Because == Excuse::MayBeLinkedLater)
      awaitLink(Fingerprint, Subject, Pointer);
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
  if (Current.AwaitsProof || Current.Suspects.empty())
    return;
  const Launch &Subject = Current.Subject;
  const auto IsUnsettled = [&](const Suspect &Pointer) {
    return Pointer.Because == Excuse::None &&
           mayBeSetByKernel(Subject, Pointer) &&
           !ThreadLocal<ThreadMemory>::get().LeftUnset.contains(
               fingerprintOf(Subject, Pointer, 0));
  };
  if (!Current.WaitsForKernel || state().Report.mayStopKernels() ||
      std::ranges::none_of(Current.Suspects, IsUnsettled))
    return reportSuspects(Subject, Current.Suspects);
  std::vector<Suspect> Settled;
  std::ranges::partition_copy(Current.Suspects,
                              std::back_inserter(Current.Unsettled),
                              std::back_inserter(Settled), IsUnsettled);
  reportSuspects(Subject, Settled);
}

void settleSuspects(Activity &Current) {
  std::vector<Suspect> Suspects = std::exchange(Current.Unsettled, {});
  for (Suspect &Pointer : Suspects)
    if (wasSetByKernel(state().Known, Current.Subject, Pointer))
      Pointer.Because = Excuse::SetByKernel;
    else
      ThreadLocal<ThreadMemory>::get().LeftUnset.insert(
          fingerprintOf(Current.Subject, Pointer, 0));
  reportSuspects(Current.Subject, Suspects);
}

void inspect(Activity &Current) {
  if (Current.Subject.isKernel())
    signatureOf(state(), Current.Subject).applyTo(Current.Subject);
  inspectTyped(Current);
}

} // namespace ompxray
