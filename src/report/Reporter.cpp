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

void Reporter::Ledger::write(std::string_view Plain) {
  const auto Rank = mpiRank();
  const std::string Text = Rank ? withRank(Plain, *Rank) : std::string(Plain);
  if (const auto Failure = Log.append(Text))
    writeToStderr(noticeText(*Failure));
  if (!Log.inUse())
    writeToStderr(Text);
}

void Reporter::Ledger::writeJson(std::string_view Line) {
  if (const auto Failure = Json.append(Line))
    writeToStderr(noticeText(*Failure));
}

bool Reporter::Ledger::usesColour() const {
  return !Log.inUse() && wantsColour(STDERR_FILENO);
}

Reporter::Reporter(const Options &Chosen, void (*AfterShowing)(int))
    : Chosen(Chosen), AfterShowing(AfterShowing) {
  const auto Book = Books.lock();
  Book->Log = ReportFile(Chosen.Log);
  Book->Json = ReportFile(Chosen.Json);
  Book->write({});
  Book->writeJson({});
  const auto WantsRank = [](const Options::Path &Pattern) {
    return hasPlaceholder(Pattern.string(), 'r');
  };
  if (!mpiRank() &&
      std::ranges::any_of(std::array{Chosen.Log, Chosen.Json, Chosen.Trace},
                          WantsRank))
    writeToStderr(noticeText("no variable gives this process a rank, so %r is "
                             "0; if it is one of several, use %p"));
  if (!Chosen.Suppressions.empty())
    for (const std::string &Problem : Book->Ignored.load(Chosen.Suppressions))
      Book->write(noticeText(Problem));
  if (Chosen.DefaultSuppressions)
    Book->IgnoredByDefault = Suppressions::defaults();
  for (std::size_t Kind = 0; Kind < Chosen.Disable.size(); ++Kind)
    if (Chosen.Disable.test(Kind))
      Book->SkippedChecks.push_back({FindingKindNames[Kind],
                                     "the disable option names it",
                                     Gap::Expected});
}

bool Reporter::countRepeat(std::size_t Key) {
  const auto Book = Books.lock();
  const auto Known = Book->ByKey.find(Key);
  if (Known == Book->ByKey.end())
    return false;
  ++Known->second->Count;
  return true;
}

bool Reporter::record(const Diagnostic &Found, Options::KindSet Meant,
                      std::optional<std::size_t> Key) {
  const bool IsMeant = Meant.test(static_cast<std::size_t>(Found.Kind));
  const auto Book = Books.lock();
  Occurrences *&Entry =
      Book->ByIdentity[identityOf(Found) + (IsMeant ? " meant" : "")];
  const bool IsNew = !Entry;
  if (IsNew)
    Entry = &Book->Seen.emplace_back(Occurrences{Book->Seen.size() + 1, Found});
  else
    ++Entry->Count;
  if (Key)
    Book->ByKey[*Key] = Entry;
  if (!IsNew)
    return false;

  Entry->Suppressed = Book->Ignored.matches(Found) ||
                      Book->IgnoredByDefault.matches(Found) || IsMeant ||
                      Chosen.disables(Found.Kind);
  if (Entry->Suppressed)
    return false;
  noteFinding(Found.Level);
  if (Found.Cause) {
    Occurrences *Leader =
        Book->ByCause
            .try_emplace(hashOf(Found.Cause, Found.Kind, Found.Level), Entry)
            .first->second;
    if (Leader != Entry) {
      Entry->LeaderId = Leader->Id;
      Leader->Followers.push_back(Found);
      if (Leader->Shown)
        Book->writeJson(findingJson(*Entry));
      return true;
    }
  }
  Entry->Shown = Found.Level >= Chosen.Show;
  // ompxray-report makes its table from these.
  if (!Entry->Shown && Found.Wasted)
    Book->writeJson(findingJson(*Entry));
  if (!Entry->Shown)
    return true;
  Book->write(findingText(Found, Book->usesColour()));
  Book->writeJson(findingJson(*Entry));
  if (Found.Location.File.empty() && Book->Notices.insert("-g").second)
    Book->write(
        noticeText("hint: compile with -g for variable and file names"));
  return true;
}

void Reporter::noteFinding(Severity Level) {
  if (Level >= Chosen.FailOn)
    noteNews(Level == Severity::Error ? FailingError : FailingWarning);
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
  if (const Callback Listener = Books.lock()->Listener)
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

void Reporter::print(std::string_view Text) { Books.lock()->write(Text); }

void Reporter::noticeOnce(const std::string &Message) {
  const auto Book = Books.lock();
  if (Book->Notices.insert(Message).second)
    Book->write(noticeText(Message));
}

void Reporter::noteSkippedCheck(SkippedCheck Skipped) {
  const auto Book = Books.lock();
  if (std::ranges::count(Book->SkippedChecks, Skipped) == 0)
    Book->SkippedChecks.push_back(std::move(Skipped));
}

void Reporter::setCallback(Callback New) {
  HasListener = New != nullptr;
  std::swap(Books.lock()->Listener, New);
}

Summary Reporter::totals(const Ledger &Book) const {
  Summary Totals{.Launches = Launches,
                 .UncheckedLaunches = UncheckedLaunches,
                 .Show = Chosen.Show,
                 .SkippedChecks = Book.SkippedChecks,
                 .Transfers = Book.Transfers};
  for (const Occurrences &Entry : Book.Seen) {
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
    Totals.UnusedSuppressions = Book.Ignored.unused();
  return Totals;
}

void Reporter::summarize() {
  limitWaitsForReaders();
  Trace.finish();
  const auto Book = Books.lock();
  if (std::exchange(Book->Summarized, true) ||
      (Book->Forked && !sawAnything(*Book)))
    return;
  const Summary Totals = totals(*Book);
  if (Totals.Launches)
    noteNews(CheckedLaunch);
  if (Totals.hasUnmetCheck())
    noteNews(UnmetCheck);
  Book->write(summaryText(Totals, Book->usesColour()));
  Book->writeJson(summaryJson(Totals));
}

void Reporter::restartCounts() {
  Launches = UncheckedLaunches = 0;
  News = 0;
  Trace.restart();
  const auto Book = Books.lock();
  Book->ByKey.clear();
  Book->ByIdentity.clear();
  Book->ByCause.clear();
  Book->Seen.clear();
  Book->Forked = true;
  Book->Summarized = false;
}

} // namespace ompxray
