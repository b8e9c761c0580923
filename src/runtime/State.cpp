#include "runtime/State.h"

#include "checks/access/Checker.h"
#include "checks/suite/Checks.h"
#include "explain/Explain.h"
#include "model/SuspectLines.h"
#include "remedies/Remedies.h"
#include "report/ProtectedFiles.h"
#include "report/RecordFormat.h"
#include "report/TextFormat.h"
#include "report/TimelineSubscriber.h"

#include <fmt/format.h>
#include <fstream>
#include <pthread.h>

namespace ompxray {
namespace {

std::vector<std::string> ownCommandLine() {
  std::vector<std::string> Words;
  std::ifstream Line("/proc/self/cmdline");
  for (std::string Word; std::getline(Line, Word, '\0');)
    Words.push_back(Word);
  return Words;
}

State *start() {
  Options Chosen;
  // Not in a privileged program: the options name files to write.
  const char *List = secure_getenv(OptionsVariable);
  std::vector<std::string> Problems = Chosen.apply(List ? List : "");
  std::ranges::move(dropProtectedOutputs(Chosen, ownCommandLine()),
                    std::back_inserter(Problems));
  Chosen.Waste |= !Chosen.Record.empty();
  for (const std::string &Problem : Problems)
    writeToStderr(noticeText(std::string(OptionsVariable) + ": " + Problem));
  // Not on the heap, where a kernel could overwrite it.
  alignas(State) static std::array<std::byte, sizeof(State)> Storage;
  auto *New = new (Storage.data()) State(Chosen);
  if (!Problems.empty())
    New->noteSkippedCheck({SkipReason::BadOptions});
  StartedState = New;
  pthread_atfork(nullptr, nullptr, [] { state().Report.restartCounts(); });
  return New;
}

} // namespace

State::State(const Options &Settings) : CheckContext(Settings) {
  subscribeChecks(*this, Events);
  traps::setConfirmer([](AddressRange Lines) {
    runGuarded([Lines] { access::Checker::confirmSuspects(Lines); });
  });
  Events.subscribe("LIBOMPTARGET_INFO listings", makeInfoListings(*this));
  if (Report.timeline().isOn())
    Events.subscribe("the timeline",
                     makeTimelineSubscriber(*this, Report.timeline()));
}

void State::report(const Finding &Found) {
  const Subjects About = subjectsOf(Found);
  if (Explained.kindsOn(About).test(static_cast<std::size_t>(Found.Kind)))
    return;
  const Options::KindSet Meant = Ignored.kindsOn(About);
  const std::size_t Key = hashOf(keyOf(Found), Meant.to_ullong());
  if (Report.countRepeat(Key))
    return;
  Diagnostic Worded = explain(*this, Found);
  addRemedy(Found, Meant, Worded);
  Report.report(Worded, Meant, Key);
  if (const auto *Pointer = std::get_if<UnusablePointer>(&Found.Facts);
      Pointer && Pointer->L.LacksNames && Found.Level == Severity::Warning)
    Report.noticeOnce(NvccNamesHint);
}

void State::addRemedy(const Finding &Found, Options::KindSet Meant,
                      Diagnostic &Worded) {
  if (auto Facts = Report.wouldStore(Worded, Meant) ? remedyFor(*this, Found)
                                                    : std::nullopt)
    Worded.Mend = std::make_shared<Remedy>(std::move(*Facts));
}

void State::reportLate(const Finding &Found) {
  Diagnostic Worded = explain(*this, Found);
  // A kernel that we could not follow may have needed any of the copies.
  if (Worded.Wasted && SawOpaqueLaunch)
    return noteSkippedCheck({SkipReason::WasteBehindOpaqueLaunch});
  const Options::KindSet Meant =
      Ignored.kindsOn({AddressRange{Worded.Value, 1}});
  addRemedy(Found, Meant, Worded);
  Report.reportLate(Worded, Meant);
}

void State::noteSkippedCheck(const Skip &Skipped) {
  OwnFailures += Skipped.Reason == SkipReason::OwnFailure;
  const SkippedCheck Worded = explain(*this, Skipped);
  if (Skipped.Reason == SkipReason::OwnFailure)
    Report.noticeOnce(
        fmt::format(CheckFailedNotice, Worded.Check, Worded.Reason));
  Report.noteSkippedCheck(Worded);
}

void State::markWastedCopy(const WastedCopy &Wasted) {
  if (Report.timeline().isOn())
    Report.timeline().markSpan(
        Wasted.DeviceNumber,
        {"waste",
         fmt::format("{}: {}", Wasted.Kind,
                     Wasted.Name ? Wasted.Name->Name : "(unnamed)"),
         {},
         Wasted.Bytes},
        Wasted.Start, Wasted.Seconds);
}

void State::beginRecord() { Report.addToRecord(programRecordLine()); }

void State::finishRecord(const AccessRecord &Record) {
  Report.addToRecord(accessRecordLines(*this, Record));
}

void State::stopTracking(Skip Why) {
  if (!Tracking.exchange(false))
    return;
  Why.Name = "everything";
  const SkippedCheck Worded = explain(*this, Why);
  Report.noticeOnce(fmt::format(AllChecksOffNotice, Worded.Reason));
  Report.noteSkippedCheck(Worded);
  Events.stopAll();
}

State &startState() {
  runOnOwnStack([] { [[maybe_unused]] static State *const Only = start(); });
  return *stateIfStarted();
}

void noteOwnFailure(const std::exception &Failure) noexcept {
  runOnOwnStack([&Failure] {
    try {
      if (State *Started = stateIfStarted())
        Started->stopTracking(
            {.Reason = SkipReason::OwnFailure, .Detail = Failure.what()});
    } catch (const std::exception &) {
      writeToStderr(noticeText(ReportUnusableNotice));
    }
  });
}

} // namespace ompxray

[[gnu::noinline]] void ompxray_finding_shown(int Severity) {
  asm volatile("" : : "r"(Severity) : "memory");
}
