#include "report/WasteTable.h"

#include "findings/Remedy.h"
#include "report/TextFormat.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

constexpr std::size_t MaxRows = 10;

std::string copiesLine(const char *Direction, const Cost &All) {
  return fmt::format("{} the device: {}, {}, {}", Direction,
                     countOf(All.Count, "copy", "copies"), sizeText(All.Bytes),
                     timeText(All.Seconds));
}

/// All the waste on one allocation.
struct Row {
  WastedOn Sum;
  /// The finding that has most of it.
  const Diagnostic *Worst = nullptr;
  double WorstSeconds = 0;
};

bool isOfCopies(const Diagnostic &Found) {
  return Found.Kind == FindingKind::RedundantTransfer ||
         Found.Kind == FindingKind::UnusedTransfer;
}

/// The costliest first.
std::vector<Row> rowsFor(std::span<const Diagnostic> All) {
  std::vector<Row> Rows;
  std::map<std::tuple<std::size_t, std::string, Place>, std::size_t> Indices;
  for (const Diagnostic &Found : All) {
    if (Found.Shares.empty())
      Rows.push_back(
          {{.Variable = Found.Variable, .Wasted = *Found.Wasted}, &Found});
    for (const WastedOn &Part : Found.Shares) {
      const auto [Entry, IsNew] = Indices.try_emplace(
          {Part.Index, Part.Variable, Part.Allocated}, Rows.size());
      Row &Own = IsNew ? Rows.emplace_back(Part) : Rows[Entry->second];
      const double Seconds =
          Part.Wasted.Seconds + (IsNew ? 0 : Own.Sum.Wasted.Seconds);
      // An allocation that a wasted copy has needed adds only its time.
      if (!IsNew && isOfCopies(Found) == isOfCopies(*Own.Worst))
        Own.Sum.Wasted += Part.Wasted;
      else if (isOfCopies(Found))
        Own.Sum.Wasted = Part.Wasted;
      Own.Sum.Wasted.Seconds = Seconds;
      if (IsNew || std::tuple(isOfCopies(Found), Part.Wasted.Seconds) >
                       std::tuple(isOfCopies(*Own.Worst), Own.WorstSeconds)) {
        Own.Worst = &Found;
        Own.WorstSeconds = Part.Wasted.Seconds;
      }
    }
  }
  std::ranges::sort(Rows, std::greater(),
                    [](const Row &Next) { return Next.Sum.Wasted.Seconds; });
  return Rows;
}

std::string lineIn(const Place &Where) {
  const std::string Phrase = phraseOf(Where);
  return Phrase.substr(Phrase.starts_with("at ") ? 3 : 0);
}

std::vector<std::string> linesOf(std::span<const Row> Shown,
                                 double RunSeconds) {
  const auto NameOf = [](const Row &Next) {
    return Next.Sum.Variable.empty() ? "(unnamed)" : Next.Sum.Variable;
  };
  std::size_t Width = std::string_view("variable").size();
  for (const Row &Next : Shown)
    Width = std::max(Width, NameOf(Next).size());
  constexpr const char *Columns = "{:>9} {:>6} {:>8} {:>10}  {:{}}  {}";
  std::vector<std::string> Lines{fmt::format(Columns, "time", "share", "count",
                                             "bytes", "variable", Width,
                                             "directive")};
  for (const Row &Next : Shown) {
    const auto [Count, Bytes, Seconds] = Next.Sum.Wasted;
    const Diagnostic &Found = *Next.Worst;
    Lines.push_back(fmt::format(
        Columns, timeText(Seconds),
        fmt::format("{:.1f}%", 100 * Seconds / RunSeconds), Count,
        sizeText(Bytes), NameOf(Next), Width,
        fmt::format("{} [{}]{}", lineIn(Found.Location), nameOf(Found.Kind),
                    Found.Caller.Line ? ", called from " + lineIn(Found.Caller)
                                      : "")));
    Lines.push_back(fmt::format("{:10}{}: {}", "", Found.Title, Found.Fix));
    if (!Next.Sum.UsedFrom.empty() &&
        Found.Fix.find(remedy::MapAroundLoop::Loop) != std::string::npos)
      Lines.push_back(fmt::format(
          "{:10}the region belongs around {}, and outside any loop there", "",
          Next.Sum.UsedFrom));
  }
  return Lines;
}

} // namespace

std::string wasteTable(const Summary &Totals) {
  const auto &[ToDevice, FromDevice, RunSeconds] = Totals.Transfers;
  if (!(RunSeconds > 0))
    return {};
  const std::vector<Row> Ranked = rowsFor(Totals.Waste);
  std::vector<std::string> Lines;
  if (!Ranked.empty())
    Lines = linesOf(std::span(Ranked).first(std::min(MaxRows, Ranked.size())),
                    RunSeconds);
  if (Ranked.size() > MaxRows)
    Lines.push_back(fmt::format("and {} more, shown with show=note",
                                Ranked.size() - MaxRows));
  Lines.push_back(fmt::format("In all, {}; {}.", copiesLine("to", ToDevice),
                              copiesLine("from", FromDevice)));

  Cost Wasted;
  for (const Diagnostic &Found : Totals.Waste)
    Wasted += *Found.Wasted;
  // Threads that copy at one time can waste more than the run takes.
  if (Wasted.Seconds >= RunSeconds)
    Lines.push_back(fmt::format("Threads together waste {}, in a run of {}.",
                                timeText(Wasted.Seconds),
                                timeText(RunSeconds)));
  else if (!Ranked.empty())
    Lines.push_back(fmt::format(
        "The waste takes {} of {}. Without it, expect a speed-up of {:.2f}.",
        timeText(Wasted.Seconds), timeText(RunSeconds),
        RunSeconds / (RunSeconds - Wasted.Seconds)));
  if (!Ranked.empty())
    Lines.emplace_back(
        "ompxray-fix --port writes the data directives, and proves them.");
  return listText(
      Ranked.empty() ? "no wasted transfers or allocations were found"
                     : "wasted transfers and allocations, for this input only:",
      Lines);
}

} // namespace ompxray
