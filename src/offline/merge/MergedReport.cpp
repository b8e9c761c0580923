#include "offline/merge/MergedReport.h"

#include "report/TextFormat.h"

#include <algorithm>

namespace ompxray {

namespace {

/// Adds one process's plan, with the fix that goes with it. A process whose
/// source could not be read has no say.
void mergeEdits(MergedFinding &Into, PlannedEdits Other,
                const std::string &Fix) {
  const auto Same = [](const Edit &Left, const Edit &Right) {
    return std::tie(Left.Begin, Left.End, Left.Text, Left.Checksum) ==
           std::tie(Right.Begin, Right.End, Right.Text, Right.Checksum);
  };
  PlannedEdits &Kept = Into.Planned;
  if (Other.Edits.empty() &&
      (!Kept.Edits.empty() || !Kept.ReviewReason.empty()))
    return;
  Into.EditsDiffer |=
      !Kept.Edits.empty() && !std::ranges::equal(Kept.Edits, Other.Edits, Same);
  if (Into.EditsDiffer) {
    Kept = {.ReviewReason = "its processes ask for different edits"};
  } else if (Kept.Edits.empty() || !Other.AreExact) {
    if (!Other.Edits.empty())
      Into.First.Fix = Fix;
    Kept = std::move(Other);
  }
}

template <class Merged> Merged *rootOf(Merged *Member) {
  while (Member->SameCause)
    Member = Member->SameCause;
  return Member;
}

} // namespace

ReadOutcome MergedReport::addFile(std::istream &Lines,
                                  const std::filesystem::path &Path) {
  CurrentFile = Path;
  ReadOutcome Outcome = readReport(Lines, *this);
  if (Outcome.Refusal.empty())
    Sums.CutShort +=
        std::max<std::size_t>(Unfinished.size(), !Outcome.HasRecords);
  if (!Unfinished.empty() && Outcome.Notice.empty())
    Outcome.Notice =
        "a process ended without its summary, so its launches are not counted";
  Unfinished.clear();
  return Outcome;
}

void MergedReport::add(const Process &From, Occurrences Reported,
                       PlannedEdits Planned) {
  Diagnostic &Found = Reported.First;
  std::string Identity = identityOf(Found);
  // A process without the source has no name of its own, and joins the first.
  if (const std::string Name = nameFromSource(Found);
      !Name.empty() &&
      FirstNames.try_emplace(Identity, Name).first->second != Name)
    Identity += Name;
  const auto [Entry, IsNew] = ByIdentity.try_emplace(Identity);
  MergedFinding &Merged = Entry->second;
  if (IsNew)
    Merged.Suppressed = Ignored.matches(Found) || Chosen.disables(Found.Kind);
  Listing &Own = Unfinished[From];
  if (Sources && Found.Mend && !Merged.Suppressed &&
      (Found.Wasted || (NeedsEdits && Found.Level >= Chosen.Show)))
    Planned = planEdits(*Sources, Found, Own.Claimed);
  if (Sources)
    Found.Mend = nullptr;
  const std::string Fix = Found.Fix;
  if (IsNew || From.Rank < Merged.FirstRank) {
    std::swap(Merged.First, Found);
    Merged.FirstRank = From.Rank;
    // SARIF needs some file for every place.
    if (Merged.First.Program.empty())
      Merged.First.Program = CurrentFile;
  }
  mergeEdits(Merged, std::move(Planned), Fix);
  if (Merged.First.Wasted && Found.Wasted)
    *Merged.First.Wasted += *Found.Wasted;
  for (std::vector<WastedOn> &Sums = Merged.First.Shares;
       const WastedOn &Part : Found.Shares)
    if (const auto Same = std::ranges::find(Sums, Part.Index, &WastedOn::Index);
        Same == Sums.end())
      Sums.push_back(Part);
    else
      Same->Wasted += Part.Wasted;
  if (From.Rank)
    Merged.Ranks.add(*From.Rank);
  ++Merged.Count;
  if (const auto Leader = Own.ById.find(Reported.LeaderId);
      !Reported.LeaderId || Leader == Own.ById.end())
    ++Own.Counts[static_cast<std::size_t>(Merged.First.Level)];
  else if (rootOf(&Merged) != rootOf(Leader->second))
    rootOf(&Merged)->SameCause = rootOf(Leader->second);
  Own.ById[Reported.Id] = &Merged;
}

void MergedReport::add(const Process &From, const Summary &Totals) {
  const auto [Listed, Claimed, Counts] = std::move(Unfinished[From]);
  Unfinished.erase(From);
  for (const Occurrences &Repeat : Totals.Repeated)
    if (const auto Found = Listed.find(Repeat.Id); Found != Listed.end()) {
      Found->second->Count += Repeat.Count - 1;
      Found->second->Repeats = true;
    }

  auto Unlisted = Totals.Found;
  for (std::size_t Level = 0; Level < Unlisted.size(); ++Level)
    Unlisted[Level] -= std::min(Unlisted[Level], Counts[Level]);
  std::ranges::transform(Sums.Found, Unlisted, Sums.Found.begin(),
                         std::ranges::max);
  Sums.Suppressed = std::max(Sums.Suppressed, Totals.Suppressed);
  Sums.CutShort += Totals.CutShort;
  Sums.Launches += Totals.Launches;
  Sums.Transfers.ToDevice += Totals.Transfers.ToDevice;
  Sums.Transfers.FromDevice += Totals.Transfers.FromDevice;
  Sums.Transfers.RunSeconds += Totals.Transfers.RunSeconds;
  for (const bool HaveRun : {true, false})
    for (const Place &Where : Totals.Regions.placesOf(HaveRun))
      Sums.Regions.add(Where, HaveRun);
  Sums.UncheckedLaunches += Totals.UncheckedLaunches;
  for (const auto &[Check, Reason, Kind] : Totals.SkippedChecks)
    if (RankSet &Ranks = SkippedChecks[{Check, Reason, Kind}]; From.Rank)
      Ranks.add(*From.Rank);
}

std::vector<const MergedFinding *>
MergedReport::findings(Severity Least) const {
  std::vector<const MergedFinding *> Wanted;
  for (const auto &[Identity, Merged] : ByIdentity)
    if (!Merged.Suppressed && Merged.First.Level >= Least)
      Wanted.push_back(&Merged);
  std::ranges::sort(Wanted, {}, [](const MergedFinding *Merged) {
    const Diagnostic &Found = Merged->First;
    return std::tuple_cat(std::tuple(-static_cast<int>(Found.Level)),
                          std::tie(Found.Location, Found.Caller, Found.Kind,
                                   Found.Variable, Found.Title));
  });
  return Wanted;
}

std::vector<MergedFinding> MergedReport::causes(Severity Least) const {
  std::vector<MergedFinding> Leaders;

  std::unordered_map<const MergedFinding *, std::size_t> ByRoot;
  for (const MergedFinding *Merged : findings(Least))
    if (const auto [Entry, IsNew] =
            ByRoot.try_emplace(rootOf(Merged), Leaders.size());
        IsNew) {
      Leaders.push_back(*Merged);

    } else {
      Leaders[Entry->second].Followers.push_back(Merged);
      Leaders[Entry->second].Ranks.add(Merged->Ranks);
    }
  return Leaders;
}

Diagnostic MergedFinding::withFollowers() const {
  Diagnostic Whole = First;
  std::vector<Diagnostic> Others;
  for (const MergedFinding *Other : Followers) {
    Others.push_back(Other->First);
    Whole.Related.push_back({"same-cause", placeToBlame(Other->First)});
  }
  for (const std::string &Line : followerLines(Others))
    Whole.Details.push_back("The same cause: " + Line + ".");
  return Whole;
}

std::vector<const MergedFinding *> MergedReport::all() const {
  std::vector<const MergedFinding *> Every;
  Every.reserve(ByIdentity.size());
  for (const auto &[Identity, Merged] : ByIdentity)
    Every.push_back(&Merged);
  return Every;
}

bool MergedReport::mayLackFindings() const {
  return Sums.Suppressed || Sums.hasAny(Severity::Warning) || !Sums.Launches ||
         totals().hasUnmetCheck();
}

Summary MergedReport::totals() const {
  Summary Totals = Sums;
  // Notes that a run left out cannot be shown here.
  Totals.Show = Sums.count(Severity::Note) ? Severity::Warning : Chosen.Show;
  Totals.ListsRegions = Chosen.Show == Severity::Note;
  Totals.Suppressed += ByIdentity.size() - findings(Severity::Note).size();
  for (const MergedFinding &Merged : causes(Severity::Note)) {
    ++Totals.Found[static_cast<std::size_t>(Merged.First.Level)];
    if (Merged.First.Wasted)
      Totals.Waste.push_back(Merged.First);
    if (Merged.Repeats && Merged.First.Level >= Chosen.Show)
      Totals.Repeated.push_back({.First = Merged.First, .Count = Merged.Count});
  }
  for (const auto &[Off, Ranks] : SkippedChecks) {
    const auto &[Check, Reason, Kind] = Off;
    Totals.SkippedChecks.push_back(
        {Check, Ranks.empty() ? Reason : Reason + " (" + Ranks.text() + ")",
         Kind});
  }
  if (Chosen.ListUnused)
    Totals.UnusedSuppressions = Ignored.unused();
  return Totals;
}

} // namespace ompxray
