// The ompxray-report command: merges JSON reports, and writes the result as
// text, SARIF or suppressions.
#include "merge/Sarif.h"
#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Text.h"
#include "tools/CommandLine.h"

#include <cstring>
#include <fmt/format.h>
#include <fstream>
#include <iostream>
#include <set>
#include <unistd.h>

using namespace ompxray;

namespace {

/// False if any could not be read.
bool readAll(const Words &Files, MergedReport &Into) {
  constexpr std::size_t MaxNamed = 20;
  std::size_t Refused = 0, Noticed = 0;
  for (const std::string &Path : Files) {
    std::ifstream Lines(Path, std::ios::binary);
    const auto [Refusal, Notice] =
        Lines ? Into.addFile(Lines)
              : ReadOutcome{
                    fmt::format("cannot open it: {}", std::strerror(errno))};
    if (Refusal.empty() ? !Notice.empty() && ++Noticed <= MaxNamed
                        : ++Refused <= MaxNamed)
      writeToStderr(
          noticeText(Path + ": " + (Refusal.empty() ? Notice : Refusal)));
  }
  if (Refused > MaxNamed || Noticed > MaxNamed)
    writeToStderr(noticeText(fmt::format(
        "in all, {} could not be read and {} incomplete",
        countOf(Refused, "file"), countOf(Noticed, "was", "were"))));
  return Refused == 0;
}

std::string mergedText(std::span<const MergedFinding> Findings,
                       const Summary &Totals) {
  const bool Colour = wantsColour(STDOUT_FILENO);
  std::string Text;
  for (const MergedFinding &Merged : Findings) {
    Finding Found = Merged.First;
    if (!Merged.Ranks.empty())
      Found.Details.insert(Found.Details.begin(), Merged.Ranks.text());
    Text += findingText(Found, Colour);
  }
  return Text + summaryText(Totals, Colour);
}

std::string suppressionsText(std::span<const MergedFinding *const> Findings) {
  std::set<std::string> Rules;
  for (const MergedFinding *Merged : Findings)
    Rules.insert(Suppressions::ruleFor(Merged->First) + "\n");
  return fmt::format(
      "# Known findings. Delete a line once its mistake is mended.\n{}",
      fmt::join(Rules, ""));
}

void save(const std::string &Path, std::string_view Text) {
  std::ofstream File;
  if (Path != "-")
    File.open(Path);
  if (!((Path == "-" ? std::cout : File) << Text << std::flush))
    fail(BadUsage,
         fmt::format("cannot write {}: {}", Path, std::strerror(errno)));
}

} // namespace

int ompxray::runCommand(int Count, char **Arguments) {
  std::string SarifPath, RulesPath;
  auto [Chosen, Ignored, Files] = parseCommandLine(
      Count, Arguments,
      {.Name = "ompxray-report",
       .Description = "Merges the JSON reports of many processes into one, in "
                      "which each finding appears once with its ranks.",
       .Operands = "files",
       .Only = {"show", "fail-on", "exit-code", "suppressions", "list-unused",
                "disable"},
       .OwnFlags = {
           {"sarif",
            "Also write SARIF 2.1.0 here; - is stdout, in place of the text",
            &SarifPath},
           {"write-suppressions",
            "Also write a suppression for each finding here; - as for sarif",
            &RulesPath}}});
  MergedReport Report(Chosen, std::move(Ignored));
  const bool IsWhole = readAll(Files, Report);

  const auto Shown = Report.causes(Chosen.Show);
  const Summary Totals = Report.totals();
  if (!SarifPath.empty())
    save(SarifPath, sarifText(Shown, Totals, OMPXRAY_VERSION));
  if (!RulesPath.empty())
    save(RulesPath, suppressionsText(Report.findings(Severity::Note)));
  if (SarifPath != "-" && RulesPath != "-")
    save("-", mergedText(Shown, Totals));
  if (!IsWhole)
    return BadUsage;
  return Totals.hasAny(Chosen.FailOn) ? Chosen.ExitCode : 0;
}
