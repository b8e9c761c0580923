#include "offline/proof/Porting.h"

#include "support/Text.h"

#include <fmt/format.h>

#include <numeric>
#include <regex>

namespace ompxray {
namespace {

using Chosen = std::set<std::size_t>;

class PortSearch {
public:
  PortSearch(Search &Work, Bench &Program, const port::Porter &Planner,
             const std::function<void(const std::string &)> &Tell)
      : Work(Work), Program(Program), Planner(Planner), Tell(Tell) {}

  /// Tries them together with those that hold, and else each half.
  void add(std::span<const std::size_t> Groups);

  std::optional<Stage> Best;
  port::PortPlan Plan;
  std::map<std::size_t, std::string> Objections;

private:
  std::string whyNoBetter(const Stage &Reached) const;

  Search &Work;
  Bench &Program;
  const port::Porter &Planner;
  const std::function<void(const std::string &)> &Tell;
  Chosen Kept;
};

std::string PortSearch::whyNoBetter(const Stage &Reached) const {
  const Stage &First = Work.proven();
  // Kernels that use the host's memory move nothing.
  const bool WasRight = First.Targets.empty() && !Plan.DropsSharedMemory;
  return WasRight && Reached.Run.bytesMoved() >
                         (Best ? *Best : First).Run.bytesMoved()
             ? "more bytes move with its directives"
             : "";
}

void PortSearch::add(std::span<const std::size_t> Groups) {
  Chosen Tried = Kept;
  Tried.insert(Groups.begin(), Groups.end());
  Program.show({});
  port::PortPlan Next = Planner.plan(Tried);
  Plan.DropsSharedMemory |= Next.DropsSharedMemory;
  if (Next.KeepsSharedMemory) {
    for (const std::size_t Index : Groups)
      Objections[Index] =
          "the directives for all arrays together were not proven";
    return;
  }
  Search::Attempt Made =
      Work.tryEdits(Next.Edits, countOf(Next.Directives, "data directive"));
  if (Made.Reached)
    Made.Objection = whyNoBetter(*Made.Reached);
  if (Made.Objection.empty()) {
    Tell(fmt::format("  proven; {} left",
                     countOf(Made.Reached->Targets.size(), "finding")));
    Best = std::move(Made.Reached);
    Plan = std::move(Next);
    Kept = std::move(Tried);
    return;
  }
  Tell("  not kept, since " + Made.Objection);
  if (Groups.size() == 1)
    Objections[Groups[0]] = Made.Objection;
  if (Groups.size() <= 1)
    return;
  add(Groups.first(Groups.size() / 2));
  add(Groups.subspan(Groups.size() / 2));
}

} // namespace

PortResult portProgram(Search &Work, Bench &Program,
                       const port::Porter &Planner,
                       const std::function<void(const std::string &)> &Tell) {
  std::vector<std::size_t> Groups(Planner.countOfGroups());
  std::iota(Groups.begin(), Groups.end(), 0);
  const port::PortPlan Whole = Planner.plan({Groups.begin(), Groups.end()});
  std::erase_if(Groups, [&Whole](std::size_t Index) {
    return Whole.Subjects[Index].Where.empty();
  });

  PortSearch Tries(Work, Program, Planner, Tell);
  if (!Whole.Edits.Files.empty())
    Tries.add(Groups);
  PortResult Result{
      Whole.Subjects, Planner.untracedKernels(), Tries.Plan.Directives,
      Whole.KeepsSharedMemory || (Whole.DropsSharedMemory && !Tries.Best)};
  for (const std::size_t Index : Groups)
    if (const auto Why = Tries.Objections.find(Index);
        Why != Tries.Objections.end())
      Result.Subjects[Index] = {Whole.Subjects[Index].Name, "", Why->second};
    else
      Result.Subjects[Index] = Tries.Plan.Subjects[Index];
  if (Tries.Best) {
    if (!Program.hasBuilt(Tries.Best->Sources))
      Program.build(Tries.Best->Sources);
    Work.adopt(std::move(*Tries.Best));
  }
  return Result;
}

std::vector<std::string> neverRunIn(const Stage &Last) {
  static const std::regex Update(
      R"(\s*(#pragma |!\$)(omp target|acc) update .*)", std::regex::icase);
  std::vector<std::string> Lines;
  for (Place Kernel : Last.Run.Totals.Regions.placesOf(false)) {
    Kernel.File = withinWorkingFolder(Kernel.File);
    Lines.push_back("the kernel " + phraseWithFunction(Kernel));
  }
  const port::Records &Recorded = Last.Run.Recorded;
  for (const PatchedFile &File : Last.Sources.changes()) {
    const SourceFile New(File.Old.Path, File.newText());
    const std::string Name = std::filesystem::path(New.Path).filename();
    for (unsigned Line = 1;
         !Recorded.Unfinished && New.line(Line).Begin < New.Text.size();
         ++Line) {
      const std::string Start =
          std::string(New.textOf(New.line(Line)).substr(0, 120));
      if (std::regex_match(Start, Update) &&
          !Recorded.Directives.contains({Name, Line}))
        Lines.push_back(fmt::format("the update at {}:{}",
                                    withinWorkingFolder(New.Path), Line));
    }
  }
  return Lines;
}

} // namespace ompxray
