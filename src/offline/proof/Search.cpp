#include "offline/proof/Search.h"

#include "report/TextFormat.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// How many edits may follow one before the whole is proven, and how many of
/// those may lead nowhere.
constexpr int MaxDepth = 12, MaxDeadEnds = 5;
constexpr std::size_t MaxCandidates = 10;

std::vector<Target> targetsOf(const Outcome &Run, const Revision &Sources) {
  std::vector<Target> All;
  All.reserve(Run.Findings.size());
  for (const Diagnostic &Found : Run.Findings)
    All.emplace_back(Found, Sources);
  return All;
}

/// Empty unless a finding shows that an edited file is newer than the program.
std::string fileNotBuiltIn(const Stage &Tried) {
  const auto Edited = Tried.Sources.texts();
  for (const Diagnostic &Found : Tried.Run.Findings)
    for (const remedy::Source &File :
         Found.Mend ? Found.Mend->Sources : std::vector<remedy::Source>())
      if (File.IsNewer && Edited.contains(File.Path))
        return withinWorkingFolder(File.Path);
  return {};
}

bool needsOrder(const Target *Open) {
  return Open->Found.Mend && (std::holds_alternative<remedy::WaitForTask>(
                                  Open->Found.Mend->Needed) ||
                              std::holds_alternative<remedy::OrderConstructs>(
                                  Open->Found.Mend->Needed));
}

/// The compiler's first error, or else how the build has ended.
std::string complaintOf(const CommandResult &Build) {
  const std::string All = Build.Err + "\n" + Build.Out;
  for (const std::string_view Line : split(All, '\n'))
    if (lowercase(Line).find("error:") != std::string::npos)
      return std::string(Line);
  return Build.phrase();
}

} // namespace

Search::Search(Bench &Program, ClangTools Tools, Outcome First,
               std::function<void(const std::string &)> Tell)
    : Program(Program), Tools(std::move(Tools)), Tell(std::move(Tell)),
      Proven{.Run = std::move(First)} {
  Proven.Targets = targetsOf(Proven.Run, {});
}

void Search::adopt(Stage Next) {
  constexpr double QuickSeconds = 2;
  HasStarted = true;
  Proven = std::move(Next);
  Proven.Replaced = OldValues::AreNotMeant;
  Failed.clear();
  KnownKeys.clear();
  for (const Target &Open : Proven.Targets)
    KnownKeys.insert(Open.Key);
  Outcome &Run = Proven.Run;
  Program.limitRunsBy(Run.End);
  if (Proven.Targets.empty() || Run.End.How > CommandResult::End::Signal)
    return;
  // More runs show what is not steady.
  for (int Left = Run.End.Seconds < QuickSeconds ? 2 : 1; Left; --Left) {
    Outcome Again = Program.run();
    Run.Printed.addEqualRun(Again.Printed);
    for (const Target &Open : targetsOf(Again, Proven.Sources))
      KnownKeys.insert(Open.Key);
    if (!Run.endsAsWellAs(Again))
      Run.End = std::move(Again.End);
  }
}

void Search::plan(Stage &Of) {
  if (Of.IsPlanned)
    return;
  Program.show(Of.Sources);
  ProgramSources Sources(Tools, Tell);
  for (Target &Open : Of.Targets) {
    if (Open.Found.Mend)
      Open.Ways = candidatesFor(Sources, Open.Found);
    std::erase_if(Open.Ways.All, [&Open](Candidate &Way) {
      const std::string Refusal = Patch().admit(Way.Edits);
      Open.Ways.Lack = Refusal.empty() ? Open.Ways.Lack : Refusal;
      return !Refusal.empty();
    });
    Open.Ways.All.resize(std::min(Open.Ways.All.size(), MaxCandidates));
  }
  Of.IsPlanned = true;
}

Search::Batch Search::batchOf(const Stage &From,
                              std::span<const Target *const> Wanted) const {
  Batch Moves;
  for (const Target *Open : Wanted) {
    const auto Way =
        std::ranges::find_if(Open->Ways.All, [&](const Candidate &Next) {
          return !Objections.contains(Open->nameOf(Next, From.Sources));
        });
    if (Way == Open->Ways.All.end())
      continue;
    const auto Interferes = [&](const Move &Taken) {
      // One edit often mends all findings about an allocation.
      if (!Open->Data.empty() && Taken.For->Data == Open->Data &&
          !(Way->IsLocal && Taken.Way->IsLocal))
        return true;
      return std::ranges::any_of(Way->Edits, [&](const Edit &Own) {
        return std::ranges::any_of(Taken.Way->Edits, [&](const Edit &Other) {
          return conflict(Own, Open->Found.Variable, Other,
                          Taken.For->Found.Variable);
        });
      });
    };
    if (std::ranges::none_of(Moves, Interferes))
      Moves.push_back({Open, &*Way});
  }
  return Moves;
}

Search::Attempt Search::attempt(const Stage &From, const Batch &Moves,
                                int DepthLeft, int &DeadEndsLeft) {
  Stage Next{
      .Sources = From.Sources, .Made = From.Made, .Replaced = From.Replaced};
  Program.show(From.Sources);
  Patch Edits;
  for (const auto &[For, Way] : Moves) {
    std::vector<Edit> Own = Way->Edits;
    if (const std::string Refusal = Edits.admit(Own); !Refusal.empty())
      return {.Objection = Refusal};
    Edits.add(Own);
    Next.Made.push_back({headlineOf(For->Found), Way->Steps});
    Next.Replaced = std::max(Next.Replaced, Way->Replaced);
  }
  for (auto &[Path, File] : Edits.Files)
    File.wrapLines();
  Next.Sources.apply(Edits);
  return prove(
      std::move(Next), Moves,
      fmt::format("{}{}", &From == &Proven ? "trying " : "and then ",
                  Moves.size() == 1
                      ? "to " + Moves[0].Way->Steps
                      : fmt::format("edits for {} findings", Moves.size())),
      DepthLeft, DeadEndsLeft);
}

Search::Attempt Search::tryEdits(const Patch &Edits, const std::string &What) {
  if (!HasStarted)
    adopt(std::move(Proven));
  Stage Next{.Sources = Proven.Sources, .Made = Proven.Made};
  Next.Sources.apply(Edits);
  int DeadEndsLeft = MaxDeadEnds;
  // Edits that were a dead end after other directives need not be one now.
  Failed.clear();
  return prove(std::move(Next), {}, "trying " + What, MaxDepth, DeadEndsLeft);
}

Search::Attempt Search::prove(Stage Next, const Batch &Moves,
                              const std::string &What, int DepthLeft,
                              int &DeadEndsLeft) {
  const auto [Entry, IsNew] = Failed.try_emplace(Next.Sources.texts());
  std::string &Objection = Entry->second;
  if (!IsNew)
    return {.Objection = Objection};

  Tell(fmt::format("build {}: {}", Program.Builds + 1, What));
  if (const CommandResult Build = Program.build(Next.Sources);
      !Build.succeeded())
    return {.Objection = Objection =
                "it does not build: " + complaintOf(Build)};
  Next.Run = Program.run();
  Next.Targets = targetsOf(Next.Run, Next.Sources);
  Batch Useless;
  for (const Move &Tried : Moves)
    if (std::ranges::count(Next.Targets, Tried.For->Occurrence,
                           &Target::Occurrence))
      Useless.push_back(Tried);
  if (const std::string Old = fileNotBuiltIn(Next); !Old.empty())
    return {.Objection = Objection = fmt::format(
                "the build has not compiled {} again; it may lack a dependency",
                Old)};
  if (!Useless.empty())
    return {.Objection = Objection = "the finding stays", .Useless = Useless};
  if (Next.Run.End.How == CommandResult::End::Exit &&
      !Next.Run.Totals.Launches && Next.Targets.empty() &&
      Proven.Run.Totals.Launches)
    return {.Objection = Objection = fmt::format(
                "the run checks no launch, and has {}", Next.Run.End.phrase())};

  // Data directives make no race within a kernel, but let the check see one.
  for (const Target &Open : Next.Targets)
    if (Moves.empty() && Open.Found.Kind == FindingKind::DataRace &&
        !needsOrder(&Open))
      KnownKeys.insert(Open.Key);
  std::vector<const Target *> Wanted;
  for (const Target &Open : Next.Targets)
    if (!KnownKeys.contains(Open.Key))
      Wanted.push_back(&Open);
  if (!Wanted.empty()) {
    Objection = "it brings a new finding: " + headlineOf(Wanted[0]->Found);
  } else {
    const Verdict Judged = judge(Program, Proven.Run, Next.Run, Next.Replaced);
    Objection = Judged.Objection;
    for (Mending &Made : std::span(Next.Made).subspan(Proven.Made.size()))
      Made.Shown = Judged.Shown;
    if (Objection.empty())
      return {std::move(Next)};
    // Another mistake may keep the output from being right.
    for (const Target &Open : Next.Targets)
      if (!Judged.IsFinal)
        Wanted.push_back(&Open);
  }
  return {goOn(Next, std::move(Wanted), DepthLeft, DeadEndsLeft), Objection};
}

// All together first, and then each finding's candidates by their rank.
std::optional<Stage> Search::goOn(Stage &From,
                                  std::vector<const Target *> Wanted,
                                  int DepthLeft, int &DeadEndsLeft) {
  if (Wanted.empty() || !DepthLeft || DeadEndsLeft <= 0)
    return std::nullopt;
  plan(From);
  std::vector<Batch> Batches;
  if (Batch All = batchOf(From, Wanted); All.size() > 1)
    Batches.push_back(std::move(All));
  for (std::size_t Rank = 0; Rank < MaxCandidates; ++Rank)
    for (const Target *Open : Wanted)
      if (Rank < Open->Ways.All.size() &&
          !Objections.contains(
              Open->nameOf(Open->Ways.All[Rank], From.Sources)))
        Batches.push_back({{Open, &Open->Ways.All[Rank]}});
  for (const Batch &Moves : Batches) {
    const unsigned Builds = Program.Builds;
    if (Attempt Tried = attempt(From, Moves, DepthLeft - 1, DeadEndsLeft);
        Tried.Reached)
      return std::move(Tried.Reached);
    DeadEndsLeft -= Program.Builds != Builds;
    if (DeadEndsLeft <= 0)
      break;
  }
  return std::nullopt;
}

void Search::reject(const Move &Tried, const std::string &Objection) {
  Objections[Tried.For->nameOf(*Tried.Way, Proven.Sources)] = Objection;
}

// A finding whose first edit has failed would likely spoil the others' batch
// again.
Search::Batch Search::nextBatch() const {
  std::vector<const Target *> All, Untried;
  for (const Target &Open : Proven.Targets) {
    All.push_back(&Open);
    if (!Open.Ways.All.empty() &&
        !Objections.contains(Open.nameOf(Open.Ways.All[0], Proven.Sources)))
      Untried.push_back(&Open);
  }
  // Until constructs are in order, other findings may be only their symptoms.
  if (std::ranges::any_of(Untried, needsOrder))
    std::erase_if(Untried, std::not_fn(needsOrder));
  return batchOf(Proven, Untried.empty() ? All : Untried);
}

void Search::run() {
  if (!HasStarted)
    adopt(std::move(Proven));
  // After a batch has failed, its first half goes next.
  for (std::size_t Limit = ~std::size_t{0};;) {
    plan(Proven);
    Batch Moves = nextBatch();
    if (Moves.empty())
      return;
    Moves.resize(std::min(Moves.size(), Limit));
    int DeadEndsLeft = MaxDeadEnds;
    const unsigned Builds = Program.Builds;
    Attempt Tried = attempt(Proven, Moves, MaxDepth, DeadEndsLeft);
    if (!Tried.Reached && Builds != Program.Builds)
      Tell(fmt::format("  not kept, since {}", Tried.Objection));
    if (Tried.Reached) {
      // An edit that is kept is never made again, even if its finding comes
      // back.
      for (const auto &[For, Way] : Moves)
        Objections[For->nameOf(*Way, Proven.Sources)] =
            "it has been made already";
      Tell(fmt::format("  proven; {} left",
                       countOf(Tried.Reached->Targets.size(), "finding")));
      adopt(std::move(*Tried.Reached));
      Limit = std::max(Limit, Limit * 2);
    } else if (Moves.size() == 1 || !Tried.Useless.empty()) {
      for (const Move &Bad : Moves.size() == 1 ? Moves : Tried.Useless)
        reject(Bad, Tried.Objection);
      Limit = std::max(Limit, Limit * 2);
    } else {
      Limit = Moves.size() / 2;
    }
  }
}

std::vector<std::string> Search::reasonsFor(const Target &Left) const {
  constexpr std::size_t MaxReasons = 3;
  std::vector<std::string> Reasons;
  for (const Candidate &Way : Left.Ways.All)
    if (const auto Known = Objections.find(Left.nameOf(Way, Proven.Sources));
        Known != Objections.end() && Reasons.size() < MaxReasons)
      Reasons.push_back(
          fmt::format("tried to {}, but {}", Way.Steps, Known->second));
  if (Left.Ways.All.empty() && Proven.IsPlanned)
    Reasons.push_back(Left.Ways.Lack.empty() ? NoEditIsKnown : Left.Ways.Lack);
  return Reasons;
}

} // namespace ompxray
