// Builds and runs the user's program as one revision has it.
#pragma once

#include "offline/port/Records.h"
#include "offline/proof/Output.h"
#include "offline/proof/Revision.h"
#include "offline/proof/Shell.h"
#include "offline/proof/WorkingSources.h"

namespace ompxray {

struct BenchSettings {
  /// For the shell.
  std::string Build;
  /// They count as one run, with all their output and findings.
  std::vector<std::string> Runs;
  /// Of any one run.
  double MaxSeconds = 0;
  /// Lines of output that do not count.
  std::optional<std::regex> Ignored;
  /// The path of the ompxray command, and what it is to check.
  std::string Launcher;
  Options Checks;
  /// Runs also count the bytes that move, and record accesses.
  bool Records = false;
};

struct Outcome {
  /// Whether it has ended no worse than Other.
  bool endsAsWellAs(const Outcome &Other) const {
    return std::tie(End.How, End.Code) <=
           std::tie(Other.End.How, Other.End.Code);
  }
  /// By its exit status, or by what it prints.
  bool failsOwnCheck() const {
    return !End.succeeded() || Printed.reportsFailure();
  }

  std::uint64_t bytesMoved() const {
    return Totals.Transfers.ToDevice.Bytes + Totals.Transfers.FromDevice.Bytes;
  }

  CommandResult End;
  Output Printed;
  /// The most severe first, each with its remedy.
  std::vector<Diagnostic> Findings;
  Summary Totals;
  port::Records Recorded;
};

class Bench {
public:
  explicit Bench(BenchSettings Settings) : Settings(std::move(Settings)) {}

  /// Puts the revision into the files, without building it.
  void show(const Revision &Sources) { Files.show(Sources.texts()); }
  CommandResult build(const Revision &Sources);
  /// Of what was built last.
  Outcome run();
  /// With offloading disabled. Empty if the program cannot run so.
  std::optional<Outcome> runOnHost();
  /// Lets the runs from now on take some times as long as that one.
  void limitRunsBy(const CommandResult &Usual);

  /// Whether the last build was of that revision.
  bool hasBuilt(const Revision &Sources) const {
    return Built == Sources.texts();
  }
  /// Leaves the revision in the files for good.
  void keep(const Revision &Sources);

  unsigned Builds = 0, Runs = 0;

private:
  CommandResult execute(std::vector<std::string> Command,
                        std::optional<double> MaxSeconds) const;
  Outcome run(bool IsOnHost);

  const BenchSettings Settings;
  WorkingSources Files;
  std::optional<std::map<std::string, std::string>> Built;
  double RunLimit = Settings.MaxSeconds;
};

} // namespace ompxray
