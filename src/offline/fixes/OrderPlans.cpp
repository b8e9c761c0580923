// Plans the taskwait or the depend clauses that a nowait construct needs.
#include "offline/fixes/Plans.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// Other tasks may be waiting for the thread that would wait there.
void insertTaskwait(Plan &Ways, const Anchor &At) {
  FixBuilder &Way = Ways.way();
  Way.noteObstacle(Obstacle::HasDeferredWork,
                   At.In.Function->Body.any([](const Statement &Step) {
                     return Step.Omp.has("task") || Step.Omp.has("taskloop");
                   }));
  Way.insertDirective(At, "taskwait");
}

} // namespace

bool orderRelease(Plan &Ways, const SourceDirective &Kernel,
                  const SourceDirective &Release) {
  if (Release->isDataRegion() && Release.Step->Where.contains(Kernel.At.At)) {
    const Statement &Body = Release.Step->Parts[0];
    if (Body.TakesDirectives)
      insertTaskwait(Ways, {Release.At, &Body, Body.Parts.size() - 1, true});
    if (const Clause *Nowait = Kernel->find("nowait"))
      Ways.guess().removeClause(Kernel, *Nowait);
    return true;
  }
  if (!Release->has("exit") || Release.At.At < Kernel.At.At)
    return false;
  const Clause *Depend = Kernel->find("depend");
  if (const auto Item =
          Depend && Depend->Modifiers.size() == 1 && !Depend->Items.empty()
              ? spellAt(Depend->Items[0].Text, Kernel.At, Release.At,
                        Meaning::Item)
              : std::nullopt)
    (Item->IsSure ? Ways.way() : Ways.guess())
        .addClause(Release,
                   fmt::format("depend({}: {})",
                               lowercase(Depend->Modifiers[0].Text) == "in"
                                   ? "out"
                                   : "in",
                               Item->Text));
  if (const auto At = anchorBeside(Release.At, *Release.Step, Side::Before))
    insertTaskwait(Ways, *At);
  return true;
}

void plan(Plan &Ways, const remedy::WaitForTask &Facts) {
  const auto Deferred = Ways.directiveAt(Facts.At);
  const SourceStack Stack = Ways.stack();
  // A region that ends before the read has to wait before it copies back.
  for (const SourceDirective &Region :
       Deferred ? Deferred->At.directives() : std::vector<SourceDirective>())
    if (Region->isDataRegion() &&
        Region.Step->Where.contains(Deferred->At.At) &&
        std::ranges::none_of(Stack, [&Region](const SourcePoint &Frame) {
          return Frame.Function == Region.At.Function &&
                 Region.Step->Where.contains(Frame.At);
        })) {
      orderRelease(Ways, *Deferred, Region);
      Ways.noteObstacle(Obstacle::Unproven);
    }
  // In the function that has met the construct, or else as near as can be.
  for (const bool NeedsOffloading : {true, false})
    for (const SourcePoint &Frame : Stack)
      if (const auto At = anchorOfHostCode(Frame, Side::Before);
          At && (!NeedsOffloading ||
                 Frame.unit().effectsOf(*Frame.Function).Offloads)) {
        insertTaskwait(Ways, *At);
        Ways.noteObstacle(Obstacle::Unproven);
      }
  if (const Clause *Nowait = Deferred ? (*Deferred)->find("nowait") : nullptr)
    Ways.guess().removeClause(*Deferred, *Nowait);
  Ways.noteLack(Obstacle::NoPlace);
}

void plan(Plan &Ways, const remedy::OrderConstructs &Facts) {
  const MappedData Data(Ways, Facts.Data);
  const auto First = Ways.directiveAt(Facts.First),
             Second = Ways.directiveAt(Facts.Second);
  if (!First || !Second ||
      (Facts.SecondUnmaps && orderRelease(Ways, *First, *Second)))
    return;
  // A dependence is on storage, so both need the same name for the data.
  const auto Bases = Data.Names.basesAt(Data.stackAt(First->At));
  if (const auto Same =
          Bases.empty() || First->At.Function != Second->At.Function
              ? std::nullopt
              : spellAt(Bases[0], First->At, Second->At, Meaning::Item);
      Same && (*Second)->has("nowait")) {
    FixBuilder &Way = Same->IsSure ? Ways.way() : Ways.guess();
    const auto Depend = [&](const SourceDirective &On, bool Writes) {
      Way.addClause(On, fmt::format("depend({}: {})", Writes ? "inout" : "in",
                                    Same->Text));
    };
    if (First->Step != Second->Step)
      Depend(*First, Facts.FirstWrites);
    Depend(*Second, Facts.SecondWrites || First->Step == Second->Step);
  }
  if (const auto At = anchorBeside(Second->At, *Second->Step, Side::Before))
    insertTaskwait(Ways, *At);
  else if (const auto After =
               anchorBeside(First->At, *First->Step, Side::After))
    insertTaskwait(Ways, *After);
  Ways.noteLack(Obstacle::NoPlace);
}

} // namespace ompxray
