#include "report/WasteTable.h"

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

std::vector<std::string> rowsOf(std::span<const Diagnostic> Shown,
                                double RunSeconds) {
  const auto NameOf = [](const Diagnostic &Found) {
    return Found.Variable.empty() ? "(unnamed)" : Found.Variable;
  };
  std::size_t Width = std::string_view("variable").size();
  for (const Diagnostic &Found : Shown)
    Width = std::max(Width, NameOf(Found).size());
  constexpr const char *Columns = "{:>9} {:>6} {:>8} {:>10}  {:{}}  {}";
  std::vector<std::string> Lines{fmt::format(Columns, "time", "share", "count",
                                             "bytes", "variable", Width,
                                             "directive")};
  for (const Diagnostic &Found : Shown) {
    const auto [Count, Bytes, Seconds] = *Found.Wasted;
    const std::string Where = phraseOf(Found.Location);
    Lines.push_back(fmt::format(
        Columns, timeText(Seconds),
        fmt::format("{:.1f}%", 100 * Seconds / RunSeconds), Count,
        sizeText(Bytes), NameOf(Found), Width,
        fmt::format("{} [{}]", Where.substr(Where.starts_with("at ") ? 3 : 0),
                    nameOf(Found.Kind))));
    Lines.push_back(fmt::format("{:10}{}: {}", "", Found.Title, Found.Fix));
  }
  return Lines;
}

} // namespace

std::string wasteTable(const Summary &Totals) {
  const auto &[ToDevice, FromDevice, RunSeconds] = Totals.Transfers;
  if (!(RunSeconds > 0))
    return {};
  std::vector<Diagnostic> Ranked = Totals.Waste;
  std::ranges::sort(Ranked, std::greater(), [](const Diagnostic &Found) {
    return Found.Wasted->Seconds;
  });
  std::vector<std::string> Lines;
  if (!Ranked.empty())
    Lines = rowsOf(std::span(Ranked).first(std::min(MaxRows, Ranked.size())),
                   RunSeconds);
  if (Ranked.size() > MaxRows)
    Lines.push_back(fmt::format("and {} more, shown with show=note",
                                Ranked.size() - MaxRows));
  Lines.push_back(fmt::format("In all, {}; {}.", copiesLine("to", ToDevice),
                              copiesLine("from", FromDevice)));

  Cost Wasted;
  for (const Diagnostic &Found : Ranked)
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
  return listText(
      Ranked.empty() ? "no wasted transfers or allocations were found"
                     : "wasted transfers and allocations, for this input only:",
      Lines);
}

} // namespace ompxray
