#include "report/TextFormat.h"

#include "report/SourceQuote.h"
#include "report/Suppressions.h"
#include "report/WasteTable.h"
#include "support/Text.h"

#include <fmt/color.h>
#include <fmt/ranges.h>
#include <unistd.h>

namespace ompxray {
namespace {

std::string painted(std::string_view Text, Severity Level, bool Colour) {
  if (!Colour)
    return std::string(Text);
  constexpr std::array Colours{fmt::terminal_color::cyan,
                               fmt::terminal_color::magenta,
                               fmt::terminal_color::red};
  return fmt::format(fmt::emphasis::bold |
                         fmt::fg(Colours[static_cast<std::size_t>(Level)]),
                     "{}", Text);
}

std::string indented(const std::vector<std::string> &Lines) {
  std::string Text;
  for (const std::string &Line : Lines)
    Text += "  " + printable(Line) + "\n";
  return Text;
}

/// "a[3] at f.c:9, called at main.c:20"
std::string briefly(const Diagnostic &Found) {
  return fmt::format(
      "{}{}{}{}", Found.Variable, Found.Variable.empty() ? "" : " ",
      phraseOf(Found.Location),
      Found.Caller == Place{} ? "" : ", called " + phraseOf(Found.Caller));
}

std::string repeatLine(const Occurrences &Repeat) {
  return fmt::format("{} times: {}", Repeat.Count, headlineOf(Repeat.First));
}

/// What follows the details and the quoted source.
std::vector<std::string> adviceLines(const Diagnostic &Found) {
  if (Found.Doubt.empty())
    return {"fix: " + Found.Fix};
  return {"fix: " + Found.Fix, "unsure: " + Found.Doubt,
          fmt::format("  If it is meant, call ompx_ignore_range(address, size, "
                      "\"{}\"), or suppress it with:",
                      nameOf(Found.Kind)),
          "  " + Suppressions::ruleFor(Found)};
}

std::string totalsLine(const Summary &Totals) {
  std::vector<std::string> Counts, Remarks;
  for (const Severity Level : {Severity::Error, Severity::Warning})
    if (Totals.count(Level))
      Counts.push_back(countOf(Totals.count(Level), nameOf(Level)));
  if (const auto Notes = Totals.count(Severity::Note))
    Remarks.push_back(
        countOf(Notes, "note") +
        (Totals.Show == Severity::Note ? "" : ", shown with show=note"));
  if (Totals.Suppressed)
    Remarks.push_back(fmt::format("{} suppressed", Totals.Suppressed));
  if (Totals.UncheckedLaunches)
    Remarks.push_back(
        fmt::format("{} more NOT CHECKED", Totals.UncheckedLaunches));
  if (const std::uint64_t Ran = Totals.Regions.placesOf(true).size();
      Ran < Totals.Regions.count())
    Remarks.push_back(fmt::format(
        "{} of {} ran", Ran, countOf(Totals.Regions.count(), "target region")));
  if (Counts.empty())
    Counts.emplace_back("no errors or warnings");
  std::string Line =
      fmt::format("{} in {}{}", fmt::join(Counts, " and "),
                  Totals.CutShort && Totals.Launches ? "at least " : "",
                  Totals.CutShort && !Totals.Launches
                      ? "an unknown number of launches"
                      : countOf(Totals.Launches, "launch", "launches"));
  if (!Remarks.empty())
    Line += fmt::format(" ({})", fmt::join(Remarks, "; "));
  return Line;
}

} // namespace

std::string headlineOf(const Diagnostic &Found) {
  return fmt::format("{} [{}]", briefly(Found), nameOf(Found.Kind));
}

bool wantsColour(int Descriptor) {
  return isatty(Descriptor) && !std::getenv("NO_COLOR");
}

std::string noticeText(std::string_view Message) {
  return "ompxray: " + printable(Message) + "\n";
}

std::string listText(std::string_view Heading,
                     const std::vector<std::string> &Lines) {
  return noticeText(Heading) + indented(Lines);
}

std::string findingText(const Diagnostic &Found, bool Colour) {
  return fmt::format("ompxray: {}: {} [{}]\n{}{}{}",
                     painted(nameOf(Found.Level), Found.Level, Colour),
                     printable(Found.Title), nameOf(Found.Kind),
                     indented(Found.Details), indented(quoteSource(Found)),
                     indented(adviceLines(Found)));
}

std::vector<std::string> followerLines(std::span<const Diagnostic> Followers) {
  std::vector<std::pair<std::string, std::vector<std::string>>> Places;
  for (const Diagnostic &Found : Followers) {
    const std::string Name = Found.Variable.empty()
                                 ? "unnamed data"
                                 : withoutIndices(Found.Variable);
    auto Known =
        std::ranges::find(Places, Name, &decltype(Places)::value_type::first);
    if (Known == Places.end())
      Known = Places.insert(Known, {Name, {}});
    if (std::string At = phraseOf(placeToBlame(Found));
        !std::ranges::count(Known->second, At))
      Known->second.push_back(std::move(At));
  }
  std::vector<std::string> Lines;
  Lines.reserve(Places.size());
  for (const auto &[Name, All] : Places)
    Lines.push_back(fmt::format("{} {}", Name, fmt::join(All, ", ")));
  return Lines;
}

std::string withRank(std::string_view Text, std::int64_t Rank) {
  constexpr std::string_view Prefix = "ompxray: ";
  std::vector<std::string> Lines;
  for (const std::string_view Line : split(Text, '\n'))
    Lines.push_back(Line.starts_with(Prefix)
                        ? fmt::format("{}rank {}: {}", Prefix, Rank,
                                      Line.substr(Prefix.size()))
                        : std::string(Line));
  return fmt::to_string(fmt::join(Lines, "\n"));
}

std::string summaryText(const Summary &Totals, bool Colour) {
  std::string Text = wasteTable(Totals);
  for (const Occurrences &Repeat : Totals.Repeated)
    Text += noticeText(repeatLine(Repeat));
  for (const Occurrences &Leader : Totals.Leaders)
    Text += listText(
        fmt::format("the same cause as {} [{}]:", briefly(Leader.First),
                    nameOf(Leader.First.Kind)),
        followerLines(Leader.Followers));
  for (const std::string &Rule : Totals.UnusedSuppressions)
    Text += noticeText("unused suppression, " + Rule);
  if (Totals.ListsRegions && Totals.Launches)
    for (const Place &Where : Totals.Regions.placesOf(false))
      Text += noticeText(fmt::format("note: the target region {} never ran",
                                     phraseWithFunction(Where)));
  for (const SkippedCheck &Off : Totals.SkippedChecks)
    Text +=
        noticeText(fmt::format("not checked: {}: {}", Off.Check, Off.Reason));
  const bool Silent = Totals.Found == decltype(Totals.Found){};
  if (Totals.Launches || !Silent)
    Text += noticeText(totalsLine(Totals));
  if (Totals.CutShort)
    return Text + fmt::format(
                      "ompxray: {}: {} left no summary\n",
                      painted("THE RUN WAS CUT SHORT", Severity::Error, Colour),
                      countOf(Totals.CutShort, "process", "processes"));
  if (Totals.Launches)
    return Text;
  const std::string Why =
      Totals.UncheckedLaunches
          ? countOf(Totals.UncheckedLaunches, "launch", "launches") +
                " went unchecked; the reason is above"
          : "no kernel launch was seen";
  return Text +
         fmt::format("ompxray: {}: {}\n",
                     painted("NO LAUNCH WAS CHECKED", Severity::Error, Colour),
                     Why);
}

} // namespace ompxray
