// The ompxray-fix command: builds, runs and edits a program until no finding is
// left that a proven edit can mend.
#include "offline/proof/Porting.h"
#include "offline/proof/Search.h"
#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Text.h"
#include "tools/BuildPath.h"
#include "tools/CommandLine.h"

#include <fmt/ranges.h>
#include <iostream>

using namespace ompxray;

namespace {

constexpr int FindingsAreLeft = 1;

void tell(const std::string &Line) { writeToStderr(noticeText(Line)); }

/// The end of what a command has printed, for a message.
std::vector<std::string> lastLinesOf(const CommandResult &Failed) {
  constexpr std::size_t MaxLines = 12;
  const std::string All = Failed.Out + "\n" + Failed.Err;
  std::vector<std::string> Lines;
  for (const std::string_view Line : split(All, '\n'))
    if (!Line.empty())
      Lines.emplace_back(Line);
  Lines.erase(Lines.begin(), Lines.end() - static_cast<std::ptrdiff_t>(std::min(
                                               Lines.size(), MaxLines)));
  return Lines;
}

/// Empty, after a message, if there is nothing to start from.
std::optional<Outcome> firstRun(Bench &Program) {
  const auto Refuse = [](const std::string &Why, const CommandResult &Of) {
    writeToStderr(listText(Why + "; nothing was changed", lastLinesOf(Of)));
    return std::nullopt;
  };
  tell("build 1: the sources as they are");
  if (const CommandResult Build = Program.build({}); !Build.succeeded())
    return Refuse("the build fails with " + Build.phrase(), Build);
  Outcome First = Program.run();
  const char *Hint = First.End.How == CommandResult::End::TimeLimit
                         ? " (use a smaller input, or --timeout)"
                         : "";
  if (First.Findings.empty() && !First.End.succeeded())
    return Refuse(fmt::format("the run fails, with {}{}, and has no finding",
                              First.End.phrase(), Hint),
                  First.End);
  if (First.Findings.empty() && !First.Totals.Launches)
    return Refuse(
        First.Totals.UncheckedLaunches
            ? "the run checks none of its kernels; run it under ompxray "
              "to see why"
            : "the run launches no kernel on a device",
        {});
  tell(fmt::format("  {}, with {}{}", countOf(First.Findings.size(), "finding"),
                   First.End.phrase(), Hint));
  for (const SkippedCheck &Off : First.Totals.SkippedChecks)
    tell(fmt::format("  not checked: {}: {}", Off.Check, Off.Reason));
  return First;
}

std::string phraseOf(Evidence Shown, const Outcome &Run) {
  switch (Shown) {
  case Evidence::AsOnHost:
    return "the output that changed now agrees with the host alone";
  case Evidence::PassesOwnCheck:
    return "the program now passes its own check";
  case Evidence::Unchanged:
    break;
  }
  return Run.Printed.countOfSteadyLines()
             ? "the steady output is unchanged"
             : "there is no steady output to compare";
}

std::string phraseOfBytes(const Outcome &Run) {
  if (!(Run.Totals.Transfers.RunSeconds > 0))
    return "unknown";
  return sizeText(Run.bytesMoved()) +
         (Run.Findings.empty()
              ? ""
              : fmt::format(" (with {})",
                            countOf(Run.Findings.size(), "finding")));
}

/// Empty, after a message, if the program cannot be followed.
std::optional<PortResult> tryPorting(Search &Work, Bench &Program,
                                     const ClangTools &Tools) {
  std::optional<port::Porter> Planner;
  try {
    Planner.emplace(Tools, Work.proven().Run.Recorded.units());
  } catch (const std::runtime_error &Failure) {
    tell(fmt::format("cannot plan data directives, since {}", Failure.what()));
    return std::nullopt;
  }
  return portProgram(Work, Program, *Planner, tell);
}

void tellPort(const PortResult &Done, const Stage &Last) {
  std::set<std::string> Left;
  std::map<std::string, std::vector<std::string>> ByPlace;
  for (const auto &[Name, Where, Obstacle] : Done.Subjects) {
    if (auto *Names = Where.empty() ? nullptr : &ByPlace[Where];
        Names && !std::ranges::count(*Names, Name))
      Names->push_back(Name);
    if (!Obstacle.empty())
      Left.insert(fmt::format("{}: {}", Name, Obstacle));
  }
  for (const std::string &Kernel : Done.UntracedKernels)
    Left.insert(fmt::format(
        "a pointer of the kernel at {}: no allocation is seen to lead to it",
        Kernel));
  std::vector<std::string> Kept;
  Kept.reserve(ByPlace.size());
  for (const auto &[Where, Names] : ByPlace)
    Kept.push_back(fmt::format("{}: {}", fmt::join(Names, ", "), Where));
  for (const auto &[Title, Lines] :
       {std::pair("on the device, by the lines as they were:", Kept),
        {"not kept on the device between all its kernels:",
         {Left.begin(), Left.end()}},
        {"never ran, so only the source speaks for them; another --run can "
         "reach them:",
         neverRunIn(Last)}})
    if (!Lines.empty())
      writeToStderr(listText(Title, Lines));
  if (Done.NeedsSharedMemory)
    tell("the program still requires unified shared memory, since not all its "
         "data can be mapped");
}

void tellResult(const Search &Done, const Bench &Program, bool IsApplied,
                std::size_t Directives) {
  const Stage &Last = Done.proven();
  // One edit can mend several findings.
  std::set<std::string_view> Edits;
  for (const Mending &Next : Last.Made)
    Edits.insert(Next.Steps);
  for (const auto &[Headline, Steps, Shown] : Last.Made)
    writeToStderr(listText((IsApplied ? "fixed: " : "would fix: ") + Headline,
                           {Steps, "proof: the finding is gone, and " +
                                       phraseOf(Shown, Last.Run)}));
  for (const Target &Left : Last.Targets) {
    std::vector<std::string> Lines = Done.reasonsFor(Left);
    Lines.push_back("fix: " + Left.Found.Fix);
    writeToStderr(listText("left for you: " + headlineOf(Left.Found), Lines));
  }
  tell(fmt::format(
      "{} {} in {}, with {} and {}; {} left, and the run has {}",
      IsApplied ? "made" : "found",
      countOf(Edits.size() + Directives, "proven edit"),
      countOf(Last.Sources.texts().size(), "file"),
      countOf(Program.Builds, "build"), countOf(Program.Runs, "run"),
      countOf(Last.Targets.size(), "finding"), Last.Run.End.phrase()));
}

/// With no finding left, only the output can show a mistake that the checks
/// miss.
void compareWithHost(Bench &Program, Outcome Last) {
  Last.Printed.addEqualRun(Program.run().Printed);
  const std::optional<Outcome> OnHost = Program.runOnHost();
  if (const std::string Change =
          OnHost ? Last.Printed.changeFrom(OnHost->Printed, nullptr) : "";
      !Change.empty())
    tell(fmt::format("no finding explains why {}, which the host alone prints",
                     Change));
  else if (OnHost && OnHost->failsOwnCheck())
    tell("the program still fails its own check, as it does on the host alone");
}

/// Returns the exit status.
int mendProgram(Bench &Program, const ClangTools &Tools, bool PrintsDiff,
                bool Ports) {
  constexpr int SignalBase = 128;
  std::optional<Search> Work;
  std::optional<PortResult> Ported;
  std::string MovedBefore;
  int Stopped = 0;
  try {
    std::optional<Outcome> First = firstRun(Program);
    if (!First)
      return BadUsage;
    MovedBefore = phraseOfBytes(*First);
    Work.emplace(Program, Tools, std::move(*First), tell);
    if (Ports)
      Ported = tryPorting(*Work, Program, Tools);
    Work->run();
    if (const Stage &Last = Work->proven(); Last.Targets.empty() &&
                                            Last.Run.failsOwnCheck() &&
                                            Program.hasBuilt(Last.Sources))
      compareWithHost(Program, Last.Run);
    // What is built must be what is in the files.
    if (const Revision Final = PrintsDiff ? Revision() : Work->proven().Sources;
        !Program.hasBuilt(Final)) {
      tell(fmt::format("build {}: the sources as they stay",
                       Program.Builds + 1));
      Program.build(Final);
    }
  } catch (const Interrupted &By) {
    tell("interrupted; build again before you run the program");
    Stopped = SignalBase + By.Signal;
  } catch (const std::exception &Failure) {
    tell(fmt::format("{}; build again before you run the program",
                     Failure.what()));
    Stopped = BadUsage;
  }
  if (!Work)
    return Stopped;
  bool IsApplied = !PrintsDiff;
  try {
    if (IsApplied)
      Program.keep(Work->proven().Sources);
  } catch (const std::exception &Failure) {
    tell(fmt::format("the edits are only printed: {}", Failure.what()));
    IsApplied = false;
    Stopped = BadUsage;
  }
  if (!IsApplied)
    for (const PatchedFile &File : Work->proven().Sources.changes())
      std::cout << File.diff() << std::flush;
  if (Ported)
    tellPort(*Ported, Work->proven());
  tellResult(*Work, Program, IsApplied, Ported ? Ported->Directives : 0);
  if (Ports)
    tell(fmt::format("moved between host and device: {} before, and {} after",
                     MovedBefore, phraseOfBytes(Work->proven().Run)));
  return Stopped      ? Stopped
         : !std::cout ? BadUsage
         : Work->proven().Targets.empty() &&
                 (!Ports || (Ported && !Ported->NeedsSharedMemory &&
                             !Work->proven().Run.failsOwnCheck()))
             ? 0
             : FindingsAreLeft;
}

} // namespace

int ompxray::runCommand(int Count, char **Arguments) {
  BenchSettings Settings;
  std::string Seconds = "120", Ignored, BuildPath;
  bool PrintsDiff = false, Ports = false;
  Settings.Checks =
      parseCommandLine(
          Count, Arguments,
          {.Name = "ompxray-fix",
           .Description =
               "Builds and runs a program, edits its OpenMP directives, and "
               "keeps the edits that another run proves.",
           .Only = {"suppressions", "disable", "access", "races"},
           .OwnFlags =
               {{"build",
                 "The shell command that builds it, best with ompxray-cc",
                 &Settings.Build, nullptr, "CMD"},
                {"run",
                 "The shell command that runs it, on a small input; give one "
                 "for each input",
                 nullptr, nullptr, "CMD", &Settings.Runs},
                {"timeout", "The most that one run may take", &Seconds, nullptr,
                 "SECONDS [120]"},
                {"ignore",
                 "Lines of output that do not count, by an extended regular "
                 "expression",
                 &Ignored, nullptr, "REGEX"},
                {"build-path", BuildPathHelp, &BuildPath, "-p"}},
           .Switches =
               {{"diff",
                 "Print the proven edits as a unified diff, and leave the "
                 "sources as they were",
                 &PrintsDiff},
                {"port",
                 "First write the data directives, so that little moves",
                 &Ports}},
           .Defaults = "races=on"})
          .Chosen;
  if (Settings.Build.empty() || Settings.Runs.empty() ||
      std::ranges::count(Settings.Runs, ""))
    fail(BadUsage, "usage: ompxray-fix --build CMD --run CMD [options]");
  Settings.MaxSeconds = static_cast<double>(parseInteger(Seconds).value_or(0));
  if (Settings.MaxSeconds <= 0)
    fail(BadUsage,
         fmt::format("timeout: '{}' is no whole number of seconds above 0",
                     excerpt(Seconds)));
  try {
    if (!Ignored.empty())
      Settings.Ignored.emplace(Ignored, std::regex::extended);
  } catch (const std::regex_error &Failure) {
    fail(BadUsage, fmt::format("ignore: {}", Failure.what()));
  }
  Settings.Records = Ports;
  Settings.Launcher = libraryFolder().parent_path() / "bin/ompxray";
  // The build may be the one that writes the database.
  const ClangTools Tools{libraryFolder() / "ompxray",
                         databasePathOf(BuildPath)};
  catchInterrupts();
  try {
    Bench Program(std::move(Settings));
    return mendProgram(Program, Tools, PrintsDiff, Ports);
  } catch (const std::runtime_error &Failure) {
    fail(BadUsage, Failure.what());
  }
}
