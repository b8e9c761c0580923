// The findings of many processes, each kept once.
#pragma once

#include "offline/fixes/Planner.h"
#include "offline/merge/RankSet.h"
#include "offline/merge/ReportReader.h"
#include "options/Options.h"
#include "report/Suppressions.h"

#include <unordered_map>

namespace ompxray {

struct MergedFinding {
  /// As the lowest rank has it.
  Diagnostic First;
  std::optional<std::int64_t> FirstRank;
  RankSet Ranks;
  std::uint64_t Count = 0;
  bool Repeats = false;
  bool Suppressed = false;
  PlannedEdits Planned;
  /// Between processes, so that none are planned.
  bool EditsDiffer = false;
  /// From causes(): the others that it stands for.
  std::vector<const MergedFinding *> Followers;
  /// Towards the finding that stands for its cause; null in that one.
  MergedFinding *SameCause = nullptr;

  /// First, with a line and a related place for its followers.
  Diagnostic withFollowers() const;
};

class MergedReport : private RecordSink {
public:
  /// Without Sources, nothing is planned, and findings keep their remedies.
  /// With them, the loops of waste are found, and if NeedsEdits is set, so are
  /// the edits for all findings that are shown.
  MergedReport(Options Chosen, Suppressions Ignored,
               ProgramSources *Sources = nullptr, bool NeedsEdits = false)
      : Chosen(std::move(Chosen)), Ignored(std::move(Ignored)),
        Sources(Sources), NeedsEdits(NeedsEdits) {}

  ReadOutcome addFile(std::istream &Lines,
                      const std::filesystem::path &Path = {});

  /// Neither suppressed nor below Least; the most severe first, then by place.
  std::vector<const MergedFinding *> findings(Severity Least) const;
  /// The same with one finding for each cause, which lists the others.
  std::vector<MergedFinding> causes(Severity Least) const;
  Summary totals() const;
  /// Suppressed ones too, in no order.
  std::vector<const MergedFinding *> all() const;
  /// Whether a run may have had warnings or errors that its report does not
  /// list.
  bool mayLackFindings() const;

private:
  void add(const Process &From, Occurrences Reported,
           PlannedEdits Stored) override;
  void add(const Process &From, const Summary &Totals) override;

  Options Chosen;
  Suppressions Ignored;
  ProgramSources *Sources;
  bool NeedsEdits;
  std::unordered_map<std::string, MergedFinding> ByIdentity;
  /// The first nameFromSource() that each identity has had.
  std::unordered_map<std::string, std::string> FirstNames;
  /// The current file's processes that have had no summary yet, and their
  /// findings by id.
  struct Listing {
    std::map<std::uint64_t, MergedFinding *> ById;
    ClaimedEdits Claimed;
    /// How many were no `same-cause` records, by severity.
    std::array<std::uint64_t, 3> Counts{};
  };
  std::map<Process, Listing> Unfinished;
  /// Of what a run counted without listing it, Found and Suppressed have the
  /// most in any one process.
  Summary Sums;
  std::map<std::tuple<std::string, std::string, Gap>, RankSet> SkippedChecks;
  std::filesystem::path CurrentFile;
};

} // namespace ompxray
