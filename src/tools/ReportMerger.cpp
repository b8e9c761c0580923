// The ompxray-report command: merges JSON reports, and writes the result as
// text, SARIF, suppressions or edits of the source.
#include "merge/Baseline.h"
#include "merge/Patch.h"
#include "merge/Sarif.h"
#include "report/ProtectedFiles.h"
#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Text.h"
#include "tools/CommandLine.h"

#include <cstring>
#include <fmt/format.h>
#include <fstream>
#include <iostream>
#include <sstream>
#include <unistd.h>

using namespace ompxray;

namespace {

/// Returns how many could not be read.
std::size_t readAll(const Words &Files, MergedReport &Into) {
  constexpr std::size_t MaxNamed = 20;
  std::size_t Refused = 0, Noticed = 0;
  for (const std::string &Path : Files) {
    std::ifstream Lines(Path, std::ios::binary);
    const auto [Refusal, Notice, HasRecords] =
        Lines ? Into.addFile(Lines, Path)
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
  return Refused;
}

std::string mergedText(std::span<const MergedFinding> Findings,
                       const Summary &Totals) {
  const bool Colour = wantsColour(STDOUT_FILENO);
  std::string Text;
  for (const MergedFinding &Merged : Findings) {
    Diagnostic Found = Merged.First;
    if (!Merged.Ranks.empty())
      Found.Details.insert(Found.Details.begin(), Merged.Ranks.text());
    Text += findingText(Found, Colour);
  }
  return Text + summaryText(Totals, Colour);
}

/// Empty unless Path is a file of suppressions.
std::string oldBaselineAt(const std::string &Path) {
  std::error_code Missing;
  if (Path == "-" || !std::filesystem::is_regular_file(Path, Missing) ||
      !Suppressions().load(Path).empty())
    return {};
  return (std::ostringstream() << std::ifstream(Path, std::ios::binary).rdbuf())
      .str();
}

/// A regular file is replaced in one step, so that a failure leaves the old
/// one.
void save(const std::string &Path, std::string_view Text) {
  namespace fs = std::filesystem;
  std::error_code Failure;
  const fs::file_status Old = fs::status(Path, Failure);
  const bool IsStream = Path == "-" || is_other(Old) ||
                        fs::equivalent(Path, "/dev/stdout", Failure);
  const fs::path Final =
      IsStream ? fs::path(Path) : fs::weakly_canonical(Path, Failure);
  const std::string Written =
      IsStream ? Path : fmt::format("{}.{}.tmp", Final.string(), getpid());
  std::ofstream File;
  if (Path != "-")
    File.open(Written);
  Failure.clear();
  if (!((Path == "-" ? std::cout : File) << Text << std::flush))
    Failure.assign(errno, std::generic_category());
  if (!IsStream && !Failure && exists(Old))
    fs::permissions(Written, Old.permissions(), Failure);
  if (!IsStream && !Failure)
    fs::rename(Written, Final, Failure);
  if (Failure && !IsStream)
    unlink(Written.c_str());
  if (Failure)
    fail(BadUsage, fmt::format("cannot write {}: {}", Path, Failure.message()));
}

void refuseProtectedOutputs(const std::string &SarifPath,
                            const std::string &RulesPath, const Options &Chosen,
                            Words Inputs) {
  const auto Refuse = [&Inputs](const char *Option, const std::string &Path) {
    if (const auto Refusal =
            whyNotToReplace(Option, Path, Output::OfMerge, Inputs))
      fail(BadUsage, *Refusal);
  };
  // The suppressions are the one input that may be refreshed.
  Refuse("write-suppressions", RulesPath);
  Inputs.push_back(Chosen.Suppressions);
  Refuse("sarif", SarifPath);
  if (SarifPath != "-" && isSameOutput(SarifPath, RulesPath))
    fail(BadUsage, "sarif and write-suppressions cannot share " + SarifPath);
}

/// Prints the patch, applies it, or both, and says what it leaves out.
void mend(const Patch &Chosen, bool Prints, bool Applies) {
  for (const auto &[Path, File] : Chosen.Files) {
    if (Prints)
      save("-", File.diff());
    if (Applies)
      save(Path, File.newText());
  }
  std::size_t Mended = 0;
  for (const auto &[Found, Refusal] : Chosen.Verdicts) {
    Mended += Refusal.empty();
    if (!Refusal.empty())
      writeToStderr(
          listText(fmt::format("not fixed: {}: {}", headlineOf(Found), Refusal),
                   {"fix: " + Found.Fix}));
    else if (Applies)
      writeToStderr(listText("fixed: " + headlineOf(Found), {Found.Fix}));
  }
  writeToStderr(noticeText(fmt::format(
      "{} {} of {} in {}{}", Applies ? "fixed" : "--fix would mend", Mended,
      countOf(Chosen.Verdicts.size(), "finding"),
      countOf(Chosen.Files.size(), "file"),
      Applies && Mended
          ? "; rebuild and run again, since one mistake can hide another"
          : "")));
}

/// A process that was cut short may have had its launches checked.
bool failsUnchecked(Choice Wanted, const Summary &Totals) {
  if (Wanted == Choice::Auto)
    return Totals.UncheckedLaunches && !Totals.Launches && !Totals.CutShort;
  return Wanted == Choice::On && (!Totals.Launches || Totals.hasUnmetCheck());
}

} // namespace

int ompxray::runCommand(int Count, char **Arguments) {
  std::string SarifPath, RulesPath;
  bool PrintsDiff = false, AppliesFixes = false;
  auto [Chosen, Ignored, Files] = parseCommandLine(
      Count, Arguments,
      {.Name = "ompxray-report",
       .Description = "Merges the JSON reports of many processes into one, in "
                      "which each finding appears once with its ranks.",
       .Operands = "files",
       .Only = {"show", "fail-on", "fail-unchecked", "exit-code",
                "suppressions", "list-unused", "disable"},
       .OwnFlags =
           {{"sarif",
             "Also write SARIF 2.1.0 here; - is stdout, in place of the text",
             &SarifPath},
            {"write-suppressions",
             "Also write a suppression for each finding here, and keep those "
             "that still match; - as for sarif",
             &RulesPath}},
       .Switches = {
           {"diff",
            "Print the findings' exact edits as a unified diff, in place of "
            "the text",
            &PrintsDiff},
           {"fix",
            "Apply those edits to the source files under the working folder",
            &AppliesFixes}}});
  if (PrintsDiff && (SarifPath == "-" || RulesPath == "-"))
    fail(BadUsage, "diff needs stdout for itself");
  refuseProtectedOutputs(SarifPath, RulesPath, Chosen, Files);
  MergedReport Report(Chosen, std::move(Ignored));
  const std::size_t Unread = readAll(Files, Report);

  const auto Shown = Report.causes(Chosen.Show);
  const Summary Totals = Report.totals();
  if (!SarifPath.empty() && Unread < Files.size())
    save(SarifPath, sarifText(Shown, Totals, OMPXRAY_VERSION));
  if (!RulesPath.empty() && !Unread)
    save(RulesPath, refreshedBaseline(oldBaselineAt(RulesPath), Report));
  else if (!RulesPath.empty())
    writeToStderr(
        noticeText("no suppressions were written, since a report is missing"));
  if (PrintsDiff || AppliesFixes) {
    // The missing report may hold an edit that conflicts.
    if (Unread)
      fail(BadUsage, "no edits were made, since a report is missing");
    mend(patchFor(Report.findings(Chosen.Show)), PrintsDiff, AppliesFixes);
    return 0;
  }
  if (SarifPath != "-" && RulesPath != "-")
    save("-", mergedText(Shown, Totals));
  if (Unread)
    return BadUsage;
  const bool IsUnchecked = failsUnchecked(Chosen.FailUnchecked, Totals);
  if (IsUnchecked)
    writeToStderr(noticeText("failing, as fail-unchecked asks"));
  return IsUnchecked || Totals.hasAny(Chosen.FailOn) ? Chosen.ExitCode : 0;
}
