// The one route from a finding to the user: count it, filter it, write it,
// tell the callback, and stop if asked.
#pragma once

#include "options/LaunchedRun.h"
#include "options/Options.h"
#include "report/ReportFile.h"
#include "report/Summary.h"
#include "report/Suppressions.h"
#include "report/Timeline.h"
#include "support/Guarded.h"
#include "support/Hash.h"

#include <atomic>
#include <deque>
#include <functional>
#include <set>
#include <unordered_map>

namespace ompxray {

/// Thread-safe.
class Reporter {
public:
  using Callback = std::function<void(const Diagnostic &)>;

  /// AfterShowing gets the severity of each finding, with no lock held.
  explicit Reporter(const Options &Chosen, void (*AfterShowing)(int) = nullptr);

  /// Counts a repeat of the finding that was reported with this key, if there
  /// was one.
  bool countRepeat(std::size_t Key);
  /// Whether reporting the finding would add it to a JSON report.
  bool wouldStore(const Diagnostic &Found, Options::KindSet Meant);
  /// Meant are the kinds that the program has declared to be meant on its
  /// memory.
  void report(const Diagnostic &Found, Options::KindSet Meant,
              std::optional<std::size_t> Key);
  /// For a process that is dying or exiting: it does not halt, and does not
  /// call the program, whose objects may be gone.
  void reportLate(const Diagnostic &Found, Options::KindSet Meant);

  /// Writes finished text to the log.
  void print(std::string_view Text);
  /// Writes a line, the first time that it is given.
  void noticeOnce(const std::string &Message);
  /// Lists it in the summary.
  void noteSkippedCheck(SkippedCheck Skipped);

  /// As TargetRegions::add().
  void countRegion(const std::string &Key, const Place &Where, bool HasRun) {
    Shared.lock()->Regions.add(Key, Where, HasRun);
  }
  void countLaunch() { Launches.fetch_add(1, std::memory_order_relaxed); }
  /// For a launch that was counted, and then ran no kernel on its device.
  void uncountLaunch() { --Launches; }
  void countUncheckedLaunch() {
    ++UncheckedLaunches;
    noteNews(UncheckedLaunch);
  }
  /// Tells the run's first process at once, in case this one is killed.
  void noteNews(RunNews Item) {
    if (!(News.load(std::memory_order_relaxed) & Item)) {
      tellFirstProcess(Item);
      News |= Item;
    }
  }
  /// The rule of the fail-on option. It takes no lock.
  void noteFinding(Severity Level);
  void noteTransferTotals(const TransferTotals &Totals) {
    Shared.lock()->Transfers = Totals;
  }
  void addToRecord(std::string_view Lines);
  void setCallback(Callback New);

  /// Writes the summary, once. A forked child that saw nothing stays quiet.
  void summarize();
  /// After an exec that has failed: the process will need another summary.
  void resume() { Shared.lock()->Summarized = false; }
  /// Whether it has had a launch or a finding.
  bool sawAnything() { return sawAnything(*Shared.lock()); }
  /// How often reportLate() has been called.
  unsigned lateReports() const { return LateReports; }
  /// This process's RunNews, which is complete after the summary. It takes no
  /// lock.
  unsigned news() const { return News; }
  /// In the child of a fork: the parent reports what came before.
  void restartCounts();

  Timeline &timeline() { return Trace; }

  bool mayStopKernels() {
    return Chosen.HaltOn <= Severity::Warning || HasListener;
  }
  bool sawLaunch() const { return Launches != 0; }
  bool isForkedChild() { return Shared.lock()->Forked; }

private:
  struct Contents {
    ReportFile Log{{}};
    ReportFile Record{""};
    ReportFile Json{{}};
    std::deque<Occurrences> Seen;
    std::unordered_map<std::string, Occurrences *> ByIdentity;
    std::unordered_map<std::size_t, Occurrences *> ByKey;
    std::unordered_map<std::size_t, Occurrences *> ByCause;
    std::set<std::string> Notices;
    std::vector<SkippedCheck> SkippedChecks;
    Suppressions Ignored, IgnoredByDefault;
    Callback Listener;
    TargetRegions Regions;
    TransferTotals Transfers;
    bool Forked = false, Summarized = false;

    void write(std::string_view Text);
    void writeJson(std::string_view Line);
    bool usesColour() const;
  };

  bool isSuppressed(Contents &Locked, const Diagnostic &Found,
                    Options::KindSet Meant) const;
  /// True for a finding that is new and not suppressed.
  bool record(const Diagnostic &Found, Options::KindSet Meant,
              std::optional<std::size_t> Key);

  void mark(const Diagnostic &Found);
  Summary totals(const Contents &Locked) const;
  bool sawAnything(const Contents &Locked) const {
    return Launches || UncheckedLaunches || !Locked.Seen.empty();
  }

  const Options &Chosen;
  void (*AfterShowing)(int);
  Timeline Trace{Chosen.Trace};
  std::atomic<std::uint64_t> Launches = 0;
  std::atomic<std::uint64_t> UncheckedLaunches = 0;
  std::atomic<bool> HasListener = false;
  std::atomic<unsigned> News = 0, LateReports = 0;

  Guarded<Contents> Shared;
};

} // namespace ompxray
