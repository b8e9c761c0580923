#include "merge/MergedReport.h"

#include <algorithm>

namespace ompxray {

ReadOutcome MergedReport::addFile(std::istream &Lines) {
  ReadOutcome Outcome = readReport(Lines, *this);
  if (!Unfinished.empty() && Outcome.Notice.empty())
    Outcome.Notice =
        "a process ended without its summary, so its launches are not counted";
  Unfinished.clear();
  return Outcome;
}

void MergedReport::add(const Process &From, std::uint64_t Id, Finding Found) {
  const auto [Entry, IsNew] = ByIdentity.try_emplace(identityOf(Found));
  MergedFinding &Merged = Entry->second;
  if (IsNew)
    Merged.Suppressed = Ignored.matches(Found) || Chosen.disables(Found.Kind);
  if (IsNew || From.Rank < Merged.FirstRank) {
    Merged.First = std::move(Found);
    Merged.FirstRank = From.Rank;
  }
  if (From.Rank)
    Merged.Ranks.add(*From.Rank);
  ++Merged.Count;
  Unfinished[From][Id] = &Merged;
}

void MergedReport::add(const Process &From, const Summary &Totals) {
  const auto Listed = std::move(Unfinished[From]);
  Unfinished.erase(From);
  for (const Occurrences &Repeat : Totals.Repeated)
    if (const auto Found = Listed.find(Repeat.Id); Found != Listed.end()) {
      Found->second->Count += Repeat.Count - 1;
      Found->second->Repeats = true;
    }

  auto Unlisted = Totals.Found;
  for (const auto &[Id, Merged] : Listed)
    if (auto &Left = Unlisted[static_cast<std::size_t>(Merged->First.Level)])
      --Left;
  std::ranges::transform(Sums.Found, Unlisted, Sums.Found.begin(),
                         std::ranges::max);
  Sums.Suppressed = std::max(Sums.Suppressed, Totals.Suppressed);
  Sums.Launches += Totals.Launches;
  Sums.UncheckedLaunches += Totals.UncheckedLaunches;
  for (const auto &[Check, Reason] : Totals.ChecksOff)
    if (RankSet &Ranks = ChecksOff[{Check, Reason}]; From.Rank)
      Ranks.add(*From.Rank);
}

std::vector<const MergedFinding *>
MergedReport::findings(Severity Least) const {
  std::vector<const MergedFinding *> Wanted;
  for (const auto &[Identity, Merged] : ByIdentity)
    if (!Merged.Suppressed && Merged.First.Level >= Least)
      Wanted.push_back(&Merged);
  std::ranges::sort(Wanted, {}, [](const MergedFinding *Merged) {
    const Finding &Found = Merged->First;
    return std::tuple_cat(std::tuple(-static_cast<int>(Found.Level)),
                          std::tie(Found.Location, Found.Caller, Found.Kind,
                                   Found.Variable, Found.Title));
  });
  return Wanted;
}

Summary MergedReport::totals() const {
  Summary Totals = Sums;
  // Notes that a run left out cannot be shown here.
  Totals.Show = Sums.count(Severity::Note) ? Severity::Warning : Chosen.Show;
  const auto Kept = findings(Severity::Note);
  Totals.Suppressed += ByIdentity.size() - Kept.size();
  for (const MergedFinding *Merged : Kept) {
    ++Totals.Found[static_cast<std::size_t>(Merged->First.Level)];
    if (Merged->Repeats && Merged->First.Level >= Chosen.Show)
      Totals.Repeated.push_back(
          {.First = Merged->First, .Count = Merged->Count});
  }
  for (const auto &[Off, Ranks] : ChecksOff)
    Totals.ChecksOff.push_back(
        {Off.first,
         Ranks.empty() ? Off.second : Off.second + " (" + Ranks.text() + ")"});
  if (Chosen.ListUnused)
    Totals.UnusedSuppressions = Ignored.unused();
  return Totals;
}

} // namespace ompxray
