#include "offline/port/Porter.h"

#include "offline/flow/AbstractRun.h"
#include "offline/port/Alignment.h"
#include "offline/port/Demand.h"
#include "offline/port/DirectiveWriter.h"

#include <fmt/ranges.h>

namespace ompxray::port {
namespace {

void findFinalPoints(const Step &Run, Ground &On) {
  if (Run.Of && Run.Of->What == Statement::Kind::Return)
    for (Point At = Run.Parts.empty() ? Run.Begin + 1 : Run.Parts.back()->End;
         At <= Run.End; ++At)
      if (std::ranges::any_of(On.Run.Points[At].After,
                              [&Run](Point Next) { return Next > Run.End; }))
        On.Final.insert(At);
  for (const auto &Part : Run.Parts)
    if (!Part->isBody() || Part->In->Function->IsMain)
      findFinalPoints(*Part, On);
}

/// Whether the directive of Copy does no harm where Other has no use for it.
bool isHarmlessAt(Ground &On, const Transfer &Copy, Spot Other,
                  std::span<Lifetime *const> All) {
  const Names &Known = On.Scopes.at(Other);
  const auto Objects = Known.objectsAt(Copy.Named.Base);
  const auto IsResident = [&](const flow::Object *Data) {
    return std::ranges::any_of(All, [&](const Lifetime *During) {
      return During->holds(Other.point()) &&
             std::ranges::count(During->Own, Data, &Array::Of) &&
             (Copy.isUpdate() || !During->First ||
              During->First->In != Other.Beside->In);
    });
  };
  // An update of what is not mapped does nothing, nor a mapping of what is.
  if (Copy.isUpdate())
    return !Objects.empty() && std::ranges::none_of(Objects, IsResident);
  return !Objects.empty() && std::ranges::all_of(Objects, IsResident) &&
         std::ranges::count(Known.itemsFor(*Objects[0]), Copy.Named.Text,
                            &Item::Text);
}

/// Bans the directives that another chain of calls would be wronged by. Returns
/// whether there were any.
bool banConflicts(Ground &On, std::span<Lifetime *const> All) {
  std::set<std::tuple<Point, Transfer::Kind, std::string_view>> Planned;
  for (const Lifetime *During : All)
    for (const Transfer &Copy : During->Transfers)
      Planned.emplace(Copy.Where.point(), Copy.What, Copy.Named.Text);
  const std::size_t Before = On.Banned.size();
  std::set<decltype(std::declval<Transfer>().written())> Seen;
  for (const Lifetime *During : All)
    for (const Transfer &Copy : During->Transfers) {
      if ((Copy.isUpdate() && !Copy.IsNeeded) ||
          (During->isClause() && Copy.What == Transfer::Kind::Exit) ||
          !Seen.insert(Copy.written()).second)
        continue;
      for (const Step *Run : On.Places.instancesOf(*Copy.Where.Beside))
        if (const Spot Other{Run, Copy.Where.IsAfter};
            !Planned.contains({Other.point(), Copy.What, Copy.Named.Text}) &&
            !isHarmlessAt(On, Copy, Other, All))
          On.Banned.emplace(Other.written(), Copy.What);
    }
  return On.Banned.size() != Before;
}

std::string nameOf(Ground &On, const Group &Some, const Placed &Found) {
  constexpr std::size_t MaxNames = 6;
  std::vector<std::string> All;
  const auto Add = [&All](const std::string &Name) {
    if (!std::ranges::count(All, Name))
      All.push_back(Name);
  };
  for (const Lifetime &During : Found.Lifetimes)
    for (const Transfer &Copy : During.Transfers)
      if (Copy.What == Transfer::Kind::Enter &&
          &During == Found.Lifetimes.data())
        Add(Copy.Named.Base);
  for (const Array *Data : All.empty() ? Some.All : Arrays()) {
    std::string Outermost = Data->Of->Declared ? Data->Of->Declared->Name : "";
    for (const Step *Run = Data->OnDevice[0]->By->Kernel;
         Run->Of && !Data->Of->Declared; Run = Run->Parent)
      if (std::string Own = On.Scopes.at({Run, false}).baseOf(*Data->Of);
          !Own.empty())
        Outermost = std::move(Own);
    if (!Outermost.empty())
      Add(Outermost);
  }
  if (All.empty())
    return "data of the kernel at " +
           lineOf(*Some.All[0]->OnDevice[0]->By->Kernel);
  if (All.size() > MaxNames) {
    All.resize(MaxNames);
    All.emplace_back("...");
  }
  return fmt::to_string(fmt::join(All, ", "));
}

std::string phraseOf(const Placed &Found) {
  std::set<std::string> Parts;
  for (const Lifetime &During : Found.Lifetimes)
    Parts.insert(!During.First  ? "always, by declare target"
                 : !During.Last ? "from " + lineOf(*During.First) + " on"
                 : During.isClause()
                     ? "for the kernel at " + lineOf(*During.First)
                 : During.First == During.Last
                     ? "around " + lineOf(*During.First)
                     : fmt::format("from {} through {}", lineOf(*During.First),
                                   lineOf(*During.Last)));
  return fmt::to_string(fmt::join(Parts, ", and "));
}

} // namespace

Porter::Porter(const ClangTools &Tools, const std::set<CompileUnit> &Units)
    : Program(Tools, Units), Run(flow::flowOf(Program.Units)), Data(*Run) {}

PortPlan Porter::plan(const std::set<std::size_t> &Chosen) const {
  Ground On{*Run, {Program, *Run}};
  if (!Run->HasFinalizers)
    findFinalPoints(Run->Whole, On);
  std::vector<Placed> Found;
  std::vector<Lifetime *> All;
  do {
    Found.assign(countOfGroups(), {});
    All.clear();
    for (const std::size_t Index : Chosen) {
      Found[Index] = place(On, Data.Groups[Index]);
      for (Lifetime &During : Found[Index].Lifetimes)
        All.push_back(&During);
    }
    align(On, All);
    markNeeded(*Run, All);
  } while (banConflicts(On, All));

  PortPlan Result;
  bool MapsAll = true;
  DirectiveWriter Writer(Program, On.Places, All);
  for (std::size_t Index = 0; Index != Found.size(); ++Index) {
    MapsAll &=
        (Chosen.contains(Index) && !Found[Index].HasGaps) ||
        std::ranges::all_of(Data.Groups[Index].All, [](const Array *Next) {
          return Next->IsImplicit || !Next->Maps.empty();
        });
    bool HasEdits = false;
    for (const Lifetime &During : Found[Index].Lifetimes)
      HasEdits |= Writer.add(During);
    Result.Subjects.push_back({nameOf(On, Data.Groups[Index], Found[Index]),
                               HasEdits ? phraseOf(Found[Index]) : "",
                               Found[Index].Obstacle});
  }
  const bool HasSharedMemory =
      std::ranges::any_of(Program.Files, [](const auto &File) {
        return !requirementsIn(File.second->Source).empty();
      });
  Result.KeepsSharedMemory =
      HasSharedMemory && (!Run->Untraced.empty() || !MapsAll);
  // With it, no directive would do anything.
  if (Result.KeepsSharedMemory) {
    for (PortPlan::Subject &Next : Result.Subjects)
      Next.Where.clear();
    return Result;
  }
  Result.Edits = Writer.finish();
  Result.Directives = Writer.Directives;
  Result.DropsSharedMemory = HasSharedMemory;
  return Result;
}

std::vector<std::string> Porter::untracedKernels() const {
  std::set<std::string> Lines;
  for (const auto &[Function, Kernel] : Run->Untraced)
    if (const auto File = Program.fileOf(*Function))
      Lines.insert(fmt::format("{}:{}", withinWorkingFolder(Function->Path),
                               File->Source.lineAt(Kernel->Where.Begin)));
  return {Lines.begin(), Lines.end()};
}

} // namespace ompxray::port
