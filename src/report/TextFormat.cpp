#include "report/TextFormat.h"

#include "report/SourceQuote.h"
#include "support/Text.h"

#include <fmt/color.h>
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

std::string repeatLine(const Occurrences &Repeat) {
  const Finding &Found = Repeat.First;
  return fmt::format(
      "{} times: {} {}{} [{}]", Repeat.Count, Found.Variable,
      phraseOf(Found.Location),
      Found.Caller == Place{} ? "" : ", called " + phraseOf(Found.Caller),
      nameOf(Found.Kind));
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
  if (Counts.empty())
    Counts.emplace_back("no errors or warnings");
  std::string Line =
      fmt::format("{} in {}", fmt::join(Counts, " and "),
                  countOf(Totals.Launches, "launch", "launches"));
  if (!Remarks.empty())
    Line += fmt::format(" ({})", fmt::join(Remarks, "; "));
  return Line;
}

} // namespace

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

std::string findingText(const Finding &Found, bool Colour) {
  return fmt::format("ompxray: {}: {} [{}]\n{}{}{}",
                     painted(nameOf(Found.Level), Found.Level, Colour),
                     printable(Found.Title), nameOf(Found.Kind),
                     indented(Found.Details), indented(quoteSource(Found)),
                     indented({"fix: " + Found.Fix}));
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
  std::string Text;
  for (const Occurrences &Repeat : Totals.Repeated)
    Text += noticeText(repeatLine(Repeat));
  for (const std::string &Rule : Totals.UnusedSuppressions)
    Text += noticeText("unused suppression, " + Rule);
  for (const CheckOff &Off : Totals.ChecksOff)
    Text +=
        noticeText(fmt::format("not checked: {}: {}", Off.Check, Off.Reason));
  const bool Silent = Totals.Found == decltype(Totals.Found){};
  if (Totals.Launches || !Silent)
    Text += noticeText(totalsLine(Totals));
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
