#include "offline/proof/Bench.h"

#include <fmt/format.h>
#include <fstream>

namespace ompxray {

CommandResult Bench::execute(std::vector<std::string> Command,
                             std::optional<double> MaxSeconds) const {
  return runLimited(std::move(Command), MaxSeconds,
                    [this](int Group) { Files.noteProcessGroup(Group); });
}

CommandResult Bench::build(const Revision &Sources) {
  Built.reset();
  show(Sources);
  ++Builds;
  CommandResult Result =
      execute({"/bin/sh", "-c", Settings.Build}, std::nullopt);
  if (Result.succeeded())
    Built = Sources.texts();
  return Result;
}

Outcome Bench::run(bool IsOnHost) {
  namespace fs = std::filesystem;
  const fs::path Folder = Files.scratchFolder() / "run";
  remove_all(Folder);
  create_directories(Folder);
  Options Checks = Settings.Checks;
  const std::string Pattern =
      std::regex_replace(Folder.string(), std::regex("%"), "%%") + "/%p.";
  Checks.set("json", Pattern + "json");
  if (Settings.Records)
    Checks.set("record", Pattern + "record");
  Checks.set("log", "/dev/null");
  Checks.set("fail-on", "never");
  Checks.set("halt-on", "never");
  Checks.set("fail-unchecked", "off");
  std::vector<std::string> Command{
      "/usr/bin/env", fmt::format("{}={}", OptionsVariable, Checks.toList())};
  if (IsOnHost)
    Command.emplace_back("OMP_TARGET_OFFLOAD=disabled");
  Command.insert(Command.end(), {Settings.Launcher, "--", "/bin/sh", "-c", ""});
  ++Runs;
  Outcome Result;
  for (const std::string &Own : Settings.Runs) {
    Command.back() = Own;
    CommandResult Next = execute(Command, RunLimit);
    CommandResult &All = Result.End;
    if (&Own == Settings.Runs.data() ||
        std::tie(Next.How, Next.Code) > std::tie(All.How, All.Code))
      std::tie(All.How, All.Code) = std::tie(Next.How, Next.Code);
    All.Out += Next.Out;
    All.Err += Next.Err;
    All.Seconds = std::max(All.Seconds, Next.Seconds);
  }
  Result.Printed = Output(Result.End.Out + "\n" + Result.End.Err,
                          Settings.Ignored ? &*Settings.Ignored : nullptr);

  MergedReport Report(Checks, {});
  std::set<fs::path> Paths(fs::directory_iterator(Folder), {});
  for (const fs::path &Path : Paths)
    if (std::ifstream Lines(Path, std::ios::binary);
        Path.extension() == ".record")
      Result.Recorded.read(Lines);
    else if (file_size(Path))
      Report.addFile(Lines, Path);
  for (const MergedFinding *Merged : Report.findings(Checks.Show))
    Result.Findings.push_back(Merged->First);
  Result.Totals = Report.totals();
  return Result;
}

Outcome Bench::run() { return run(false); }

std::optional<Outcome> Bench::runOnHost() {
  // The host may be much slower than the device.
  const double Usual = std::exchange(RunLimit, Settings.MaxSeconds);
  Outcome First = run(true);
  // The command may have set the variable itself.
  const bool Serves =
      First.End.How == CommandResult::End::Exit && !First.Totals.Launches;
  if (Serves)
    First.Printed.addEqualRun(run(true).Printed);
  RunLimit = Usual;
  return Serves ? std::optional(std::move(First)) : std::nullopt;
}

void Bench::limitRunsBy(const CommandResult &Usual) {
  constexpr double Factor = 20, LeastSeconds = 20;
  // A run that has failed may have done little of its work.
  RunLimit = Usual.succeeded()
                 ? std::min(Settings.MaxSeconds,
                            std::max(LeastSeconds, Factor * Usual.Seconds))
                 : Settings.MaxSeconds;
}

void Bench::keep(const Revision &Sources) {
  show(Sources);
  Files.keep();
}

} // namespace ompxray
