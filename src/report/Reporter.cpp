#include "report/Reporter.h"

#include "options/MpiJob.h"
#include "options/ReportPath.h"
#include "report/JsonFormat.h"
#include "report/TextFormat.h"
#include "support/SignalDelay.h"

#include <algorithm>
#include <fmt/format.h>
#include <unistd.h>

namespace ompxray {

void Reporter::Contents::write(std::string_view Plain) {
  const auto Rank = mpiRank();
  const std::string Text = Rank ? withRank(Plain, *Rank) : std::string(Plain);
  if (const auto Failure = Log.append(Text))
    writeToStderr(noticeText(*Failure));
  if (!Log.inUse())
    writeToStderr(Text);
}

void Reporter::Contents::writeJson(std::string_view Line) {
  if (const auto Failure = Json.append(Line))
    writeToStderr(noticeText(*Failure));
}

bool Reporter::Contents::usesColour() const {
  return !Log.inUse() && wantsColour(STDERR_FILENO);
}

Reporter::Reporter(const Options &Chosen, void (*AfterShowing)(int))
    : Chosen(Chosen), AfterShowing(AfterShowing) {
  const auto Locked = Shared.lock();
  Locked->Log = ReportFile(Chosen.Log);
  Locked->Json = ReportFile(Chosen.Json);
  Locked->Record = ReportFile(Chosen.Record);
  Locked->write({});
  Locked->writeJson({});
  const auto WantsRank = [](const Options::Path &Pattern) {
    return hasPlaceholder(Pattern.string(), 'r');
  };
  if (!mpiRank() && std::ranges::any_of(std::array{Chosen.Log, Chosen.Json,
                                                   Chosen.Trace, Chosen.Record},
                                        WantsRank))
    writeToStderr(noticeText("no variable gives this process a rank, so %r is "
                             "0; if it is one of several, use %p"));
  if (!Chosen.Suppressions.empty())
    for (const std::string &Problem : Locked->Ignored.load(Chosen.Suppressions))
      Locked->write(noticeText(Problem));
  if (Chosen.DefaultSuppressions)
    Locked->IgnoredByDefault = Suppressions::defaults();
  for (std::size_t Kind = 0; Kind < Chosen.Disable.size(); ++Kind)
    if (Chosen.Disable.test(Kind))
      Locked->SkippedChecks.push_back({FindingKindNames[Kind],
                                       "the disable option names it",
                                       Gap::Expected});
}

bool Reporter::countRepeat(std::size_t Key) {
  const auto Locked = Shared.lock();
  const auto Known = Locked->ByKey.find(Key);
  if (Known == Locked->ByKey.end())
    return false;
  ++Known->second->Count;
  return true;
}

bool Reporter::isSuppressed(Contents &Locked, const Diagnostic &Found,
                            Options::KindSet Meant) const {
  return Locked.Ignored.matches(Found) ||
         Locked.IgnoredByDefault.matches(Found) ||
         Meant.test(static_cast<std::size_t>(Found.Kind)) ||
         Chosen.disables(Found.Kind);
}

bool Reporter::wouldStore(const Diagnostic &Found, Options::KindSet Meant) {
  const auto Locked = Shared.lock();
  return Locked->Json.inUse() && (Found.Level >= Chosen.Show || Found.Wasted) &&
         !Locked->ByIdentity.contains(identityOf(Found) +
                                      nameFromSource(Found)) &&
         !isSuppressed(*Locked, Found, Meant);
}

bool Reporter::record(const Diagnostic &Found, Options::KindSet Meant,
                      std::optional<std::size_t> Key) {
  const bool IsMeant = Meant.test(static_cast<std::size_t>(Found.Kind));
  const auto Locked = Shared.lock();
  Occurrences *&Entry =
      Locked->ByIdentity[identityOf(Found) + nameFromSource(Found) +
                         (IsMeant ? " meant" : "")];
  const bool IsNew = !Entry;
  if (IsNew)
    Entry =
        &Locked->Seen.emplace_back(Occurrences{Locked->Seen.size() + 1, Found});
  else
    ++Entry->Count;
  if (Key)
    Locked->ByKey[*Key] = Entry;
  if (!IsNew)
    return false;

  Entry->Suppressed = isSuppressed(*Locked, Found, Meant);
  if (Entry->Suppressed)
    return false;
  noteFinding(Found.Level);
  if (Found.Cause) {
    Occurrences *Leader =
        Locked->ByCause
            .try_emplace(hashOf(Found.Cause, Found.Kind, Found.Level), Entry)
            .first->second;
    if (Leader != Entry) {
      Entry->LeaderId = Leader->Id;
      Leader->Followers.push_back(Found);
      if (Leader->Shown)
        Locked->writeJson(findingJson(*Entry));
      return true;
    }
  }
  Entry->Shown = Found.Level >= Chosen.Show;
  // ompxray-report makes its table from these.
  if (!Entry->Shown && Found.Wasted)
    Locked->writeJson(findingJson(*Entry));
  if (!Entry->Shown)
    return true;
  Locked->write(findingText(Found, Locked->usesColour()));
  Locked->writeJson(findingJson(*Entry));
  if (Found.Location.File.empty() && Locked->Notices.insert("-g").second)
    Locked->write(
        noticeText("hint: compile with -g for variable and file names"));
  return true;
}

void Reporter::noteFinding(Severity Level) {
  if (Level >= Chosen.FailOn)
    noteNews(Level == Severity::Error ? FailingError : FailingWarning);
}

void Reporter::addToRecord(std::string_view Lines) {
  if (const auto Failure = Shared.lock()->Record.append(Lines))
    noticeOnce(*Failure);
}

void Reporter::mark(const Diagnostic &Found) {
  if (Trace.isOn() && Found.Level >= Chosen.Show && !Found.Wasted)
    Trace.markFinding(
        Found.Device,
        {"finding", fmt::format("{}: {}", nameOf(Found.Kind), Found.Variable),
         messageOf(Found)});
}

void Reporter::report(const Diagnostic &Found, Options::KindSet Meant,
                      std::optional<std::size_t> Key) {
  if (!record(Found, Meant, Key))
    return;
  mark(Found);
  if (Found.Level >= Chosen.Show && AfterShowing)
    AfterShowing(static_cast<int>(Found.Level));
  if (const Callback Listener = Shared.lock()->Listener)
    SignalDelay::lifted([&] { Listener(Found); });
  if (Found.Level < Chosen.HaltOn)
    return;
  std::fflush(stdout);
  print(noticeText(
      fmt::format("stopping, as halt-on={} asks", nameOf(Chosen.HaltOn))));
  summarize();
  // Exit handlers would tear the runtime down in the middle of a construct.
  _exit(Chosen.ExitCode);
}

void Reporter::reportLate(const Diagnostic &Found, Options::KindSet Meant) {
  ++LateReports;
  if (record(Found, Meant, std::nullopt))
    mark(Found);
}

void Reporter::print(std::string_view Text) { Shared.lock()->write(Text); }

void Reporter::noticeOnce(const std::string &Message) {
  const auto Locked = Shared.lock();
  if (Locked->Notices.insert(Message).second)
    Locked->write(noticeText(Message));
}

void Reporter::noteSkippedCheck(SkippedCheck Skipped) {
  const auto Locked = Shared.lock();
  if (std::ranges::count(Locked->SkippedChecks, Skipped) == 0)
    Locked->SkippedChecks.push_back(std::move(Skipped));
}

void Reporter::setCallback(Callback New) {
  HasListener = New != nullptr;
  std::swap(Shared.lock()->Listener, New);
}

Summary Reporter::totals(const Contents &Locked) const {
  Summary Totals{.Launches = Launches,
                 .UncheckedLaunches = UncheckedLaunches,
                 .Show = Chosen.Show,
                 .SkippedChecks = Locked.SkippedChecks,
                 .Regions = Locked.Regions,
                 .ListsRegions = Chosen.Show == Severity::Note,
                 .Transfers = Locked.Transfers};
  for (const Occurrences &Entry : Locked.Seen) {
    if (Entry.Suppressed)
      ++Totals.Suppressed;
    else if (!Entry.LeaderId)
      ++Totals.Found[static_cast<std::size_t>(Entry.First.Level)];
    if (!Entry.Suppressed && Entry.First.Wasted)
      Totals.Waste.push_back(Entry.First);
    if (Entry.Shown && Entry.Count > 1)
      Totals.Repeated.push_back(Entry);
    if (Entry.Shown && !Entry.Followers.empty())
      Totals.Leaders.push_back(Entry);
  }
  if (Chosen.ListUnused)
    Totals.UnusedSuppressions = Locked.Ignored.unused();
  return Totals;
}

void Reporter::summarize() {
  limitWaitsForReaders();
  Trace.finish();
  const auto Locked = Shared.lock();
  if (std::exchange(Locked->Summarized, true) ||
      (Locked->Forked && !sawAnything(*Locked)))
    return;
  const Summary Totals = totals(*Locked);
  if (Totals.Launches)
    noteNews(CheckedLaunch);
  if (Totals.hasUnmetCheck())
    noteNews(UnmetCheck);
  Locked->write(summaryText(Totals, Locked->usesColour()));
  Locked->writeJson(summaryJson(Totals));
}

void Reporter::restartCounts() {
  Launches = UncheckedLaunches = 0;
  News = 0;
  Trace.restart();
  const auto Locked = Shared.lock();
  Locked->ByKey.clear();
  Locked->ByIdentity.clear();
  Locked->ByCause.clear();
  Locked->Seen.clear();
  Locked->Forked = true;
  Locked->Summarized = false;
}

} // namespace ompxray
