// The ompxray-report command: merges JSON reports, and writes the result as
// text, JSON, SARIF, suppressions or edits of the source.
#include "offline/merge/Baseline.h"
#include "offline/merge/FileSwap.h"
#include "offline/merge/MergedJson.h"
#include "offline/merge/Patch.h"
#include "offline/merge/Sarif.h"
#include "report/ProtectedFiles.h"
#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Text.h"
#include "tools/BuildPath.h"
#include "tools/CommandLine.h"

#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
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
    Diagnostic Found = Merged.withFollowers();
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

/// The paths of the options that write a file; "-" is stdout.
struct Outputs {
  std::string Sarif, Json, Rules;

  unsigned countOnStdout() const {
    return (Sarif == "-") + (Json == "-") + (Rules == "-");
  }
};

void refuseProtectedOutputs(const Outputs &To, const Options &Chosen,
                            Words Inputs) {
  const std::array<std::pair<const char *, std::string>, 3> All{
      {{"write-suppressions", To.Rules},
       {"sarif", To.Sarif},
       {"json", To.Json}}};
  for (std::size_t Index = 0; Index < All.size(); ++Index) {
    const auto &[Option, Path] = All[Index];
    // An earlier merged report is there to be replaced, as a run's is.
    if (const auto Refusal = whyNotToReplace(
            Option, Path, Index == 2 ? Output::OfRun : Output::OfMerge, Inputs))
      fail(BadUsage, *Refusal);
    for (const auto &[Earlier, ItsPath] : std::span(All).first(Index))
      if (Path != "-" && isSameOutput(Path, ItsPath))
        fail(BadUsage,
             fmt::format("{} and {} cannot share {}", Option, Earlier, Path));
    for (const std::string &Input : Inputs)
      if (Path != "-" && isSameOutput(Path, Input))
        fail(BadUsage,
             fmt::format("{}: {} is one of the inputs", Option, Path));
    // The suppressions are the one input that may be refreshed.
    Inputs.push_back(Chosen.Suppressions);
  }
}

std::string databaseIn(const std::filesystem::path &Build) {
  std::error_code Missing;
  const std::filesystem::path File = databasePathOf(Build);
  if (!Build.empty() && !is_regular_file(File, Missing))
    fail(BadUsage, fmt::format("-p: there is no {}; CMake writes one with "
                               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                               withinWorkingFolder(File)));
  if (!Build.empty() && !nlohmann::json::accept(std::ifstream(File)))
    fail(BadUsage, fmt::format("-p: {} is damaged, or is not JSON",
                               withinWorkingFolder(File)));
  return File;
}

/// Edits all files or none. Returns whether it could.
bool apply(Patch &Chosen) {
  // No file may be left with its stand-in.
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, nullptr);
  std::vector<FileSwap> Swaps;
  std::string Failure;
  for (const auto &[Path, File] : Chosen.Files)
    try {
      FileSwap Swap(Path);
      Swap.show(File.newText());
      Swaps.emplace_back(std::move(Swap)).reserve();
    } catch (const std::system_error &Problem) {
      Failure = fmt::format("cannot edit {}: {}", withinWorkingFolder(Path),
                            Problem.what());
      break;
    }
  for (FileSwap &Swap : Swaps)
    Failure.empty() ? Swap.keep() : Swap.undo();
  if (!Failure.empty())
    Chosen.refuseAll(Failure);
  return Failure.empty();
}

/// Prints the patch, applies it, or both, and says what it leaves out. Returns
/// the exit status.
int mend(Patch Chosen, bool Prints, bool Applies) {
  if (Prints)
    for (const auto &[Path, File] : Chosen.Files)
      save("-", File.diff());
  const bool HasFailed = Applies && !apply(Chosen);
  std::size_t Mended = 0;
  for (const auto &[Found, Refusal, Edits] : Chosen.Verdicts) {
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
  if (Mended < Chosen.Verdicts.size() && !HasFailed)
    writeToStderr(
        noticeText("ompxray-fix can try more edits, and keeps those that "
                   "a run proves"));
  return HasFailed ? BadUsage : 0;
}

/// A process that was cut short may have had its launches checked.
bool failsUnchecked(Choice Wanted, const Summary &Totals) {
  if (Wanted == Choice::Auto)
    return Totals.UncheckedLaunches && !Totals.Launches && !Totals.CutShort;
  return Wanted == Choice::On && (!Totals.Launches || Totals.hasUnmetCheck());
}

} // namespace

int ompxray::runCommand(int Count, char **Arguments) {
  Outputs To;
  std::string Build;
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
             &To.Sarif},
            {"json",
             "Also write the merged report here, with the edits for its "
             "findings; - as for sarif",
             &To.Json},
            {"build-path", BuildPathHelp, &Build, "-p"},
            {"write-suppressions",
             "Also write a suppression for each finding here, and keep those "
             "that still match; - as for sarif",
             &To.Rules}},
       .Switches = {
           {"diff",
            "Print the findings' exact edits as a unified diff, in place of "
            "the text",
            &PrintsDiff},
           {"fix",
            "Apply those edits to the source files under the working folder",
            &AppliesFixes}}});
  if (PrintsDiff && To.countOnStdout())
    fail(BadUsage, "diff needs stdout for itself");
  refuseProtectedOutputs(To, Chosen, Files);
  ProgramSources Sources(
      {libraryFolder() / "ompxray", databaseIn(Build)},
      [](const std::string &Line) { writeToStderr(noticeText(Line)); });
  const bool NeedsEdits =
      PrintsDiff || AppliesFixes || !To.Sarif.empty() || !To.Json.empty();
  MergedReport Report(Chosen, std::move(Ignored), &Sources, NeedsEdits);
  const std::size_t Unread = readAll(Files, Report);

  const auto Shown = Report.causes(Chosen.Show);
  const Summary Totals = Report.totals();
  if (!To.Sarif.empty() && Unread < Files.size())
    save(To.Sarif, sarifText(Shown, Totals, OMPXRAY_VERSION));
  if (!To.Json.empty() && Unread < Files.size())
    save(To.Json, mergedJson(Shown, Totals));
  if (!To.Rules.empty() && !Unread)
    save(To.Rules, refreshedBaseline(oldBaselineAt(To.Rules), Report));
  else if (!To.Rules.empty())
    writeToStderr(
        noticeText("no suppressions were written, since a report is missing"));
  if (PrintsDiff || AppliesFixes) {
    // The missing report may hold an edit that conflicts.
    if (Unread)
      fail(BadUsage, "no edits were made, since a report is missing");
    return mend(patchFor(Report.findings(Chosen.Show), Sources), PrintsDiff,
                AppliesFixes);
  }
  if (!To.countOnStdout())
    save("-", mergedText(Shown, Totals));
  if (Unread)
    return BadUsage;
  const bool IsUnchecked = failsUnchecked(Chosen.FailUnchecked, Totals);
  if (IsUnchecked)
    writeToStderr(noticeText("failing, as fail-unchecked asks"));
  return IsUnchecked || Totals.hasAny(Chosen.FailOn) ? Chosen.ExitCode : 0;
}
