// Tries edits, many at a time, and keeps those that a run proves.
#pragma once

#include "offline/proof/Targets.h"
#include "offline/proof/Verdict.h"

namespace ompxray {

/// The edits for one finding.
struct Mending {
  std::string Headline, Steps;
  Evidence Shown = Evidence::Unchanged;
};

/// A revision that has been built and run.
struct Stage {
  Revision Sources;
  Outcome Run;
  std::vector<Target> Targets;
  bool IsPlanned = false;
  /// All that have led there.
  std::vector<Mending> Made;
  /// The most of those since the last proven stage.
  OldValues Replaced = OldValues::AreNotMeant;
};

class Search {
public:
  /// First is a run of the sources as they are, which Program has built. Tell
  /// gets a line of progress.
  Search(Bench &Program, ClangTools Tools, Outcome First,
         std::function<void(const std::string &)> Tell);

  /// Goes on until no finding has an untried edit. Whatever it throws, proven()
  /// holds.
  void run();

  const Stage &proven() const { return Proven; }
  /// Why a finding of that stage is left.
  std::vector<std::string> reasonsFor(const Target &Left) const;

private:
  /// One candidate of one finding.
  struct Move {
    const Target *For;
    const Candidate *Way;
  };
  using Batch = std::vector<Move>;

public:
  struct Attempt {
    std::optional<Stage> Reached;
    /// Why none was.
    std::string Objection;
    /// The moves whose findings have stayed.
    Batch Useless;
  };

  /// Proves edits that mend no one finding, with those that findings then call
  /// for. They are of the proven stage, which stays. What says what they are.
  Attempt tryEdits(const Patch &Edits, const std::string &What);
  /// Next is what Program has built last.
  void adopt(Stage Next);

private:
  /// Builds and runs Next, which those moves have led to.
  Attempt prove(Stage Next, const Batch &Moves, const std::string &What,
                int DepthLeft, int &DeadEndsLeft);
  void plan(Stage &Of);
  /// The first untried candidates that do not conflict, one for each
  /// allocation.
  Batch batchOf(const Stage &From, std::span<const Target *const> Wanted) const;
  Batch nextBatch() const;
  Attempt attempt(const Stage &From, const Batch &Moves, int DepthLeft,
                  int &DeadEndsLeft);
  std::optional<Stage> goOn(Stage &From, std::vector<const Target *> Wanted,
                            int DepthLeft, int &DeadEndsLeft);
  void reject(const Move &Tried, const std::string &Objection);

  Bench &Program;
  const ClangTools Tools;
  const std::function<void(const std::string &)> Tell;
  Stage Proven;
  /// The keys of all findings that any run of that stage has had.
  std::set<std::string> KnownKeys;
  bool HasStarted = false;
  /// By Target::nameOf().
  std::map<std::string, std::string> Objections;
  /// The revisions that have been tried since, with what was wrong.
  std::map<std::map<std::string, std::string>, std::string> Failed;
};

} // namespace ompxray
