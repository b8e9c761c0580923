// Words a data race, inside a kernel or between two constructs, and a barrier
// that fails to order all threads.
#include "explain/AccessNames.h"
#include "explain/Wording.h"
#include "support/Text.h"

namespace ompxray {
namespace {

const char *verbOf(const RacingAccess &Access) {
  return Access.Updates ? "updates" : Access.Writes ? "writes" : "reads";
}

/// "iteration 4", "thread 1", ...
std::string whoIs(const KernelParty &Party, bool IsOfTeams) {
  switch (Party.Share) {
  case ShareKind::Iteration:
    return fmt::format("iteration {}", Party.Iteration);
  case ShareKind::Section:
    return fmt::format("section {}", Party.Iteration);
  case ShareKind::Single:
    return "a single region";
  case ShareKind::Masked:
    return "a masked region";
  case ShareKind::None:
    break;
  }
  return IsOfTeams ? fmt::format("team {}", Party.Team)
                   : fmt::format("thread {}", Party.Thread);
}

ElementName nameOf(DiagnosticBuilder &Out, const KernelRace &Race,
                   std::span<const Place> Frames) {
  if (Race.Holder)
    return nameAccess(Out, {*Race.Holder, Race.Bytes, Frames});
  const SharedLocal Local = Race.Local.value_or(SharedLocal{});
  if (Local.Name.empty())
    return nameBySource(Frames);
  return {Local.Name, Local.Element ? fmt::format("element {} of {}",
                                                  *Local.Element, Local.Name)
                                    : Local.Name};
}

bool isOfOneConstruct(const KernelRace &Race) {
  return Race.First.Share == Race.Second.Share &&
         Race.First.Construct == Race.Second.Construct;
}

void describeWhy(DiagnosticBuilder &Out, const KernelRace &Race) {
  const char *Members = Race.IsBetweenTeams ? "teams" : "threads";
  if (Race.IsBetweenLanes)
    Out.detail("The simd loop's iterations, counted from 0, may run at once in "
               "the lanes of one vector.");
  else if (isOfOneConstruct(Race) && Race.First.Share == ShareKind::Iteration)
    Out.detail("The loop's iterations, counted from 0, may run at once on "
               "different {}.",
               Members);
  else if (Race.IsBetweenTeams)
    Out.detail("Teams never wait for one another.");
  else
    Out.detail("No barrier lies between the two, and they may run on "
               "different threads.");
  if (Race.First.HoldsLock && Race.Second.HoldsLock)
    Out.detail(Race.IsBetweenTeams ? "A lock or a critical region excludes "
                                     "only the threads of one team."
                                   : "The two hold different locks, or are in "
                                     "critical regions of different names.");
}

void describeFixOf(DiagnosticBuilder &Out, const KernelRace &Race,
                   const ElementName &Element) {
  const KernelParty &First = Race.First, &Second = Race.Second,
                    &Writer = First.Writes ? First : Second;
  const std::string Root = Variable(Element.Path).Parts.Root;
  const bool IsScalar = !Root.empty() && Root == Element.Phrase &&
                        (Race.Holder || !Element.InBinary);
  const std::string Name = Element.Path.empty() ? "the variable" : Element.Path;
  const char *Directive = Race.IsBetweenTeams ? "the teams directive"
                          : Race.IsBetweenLanes
                              ? "the simd directive"
                              : "the parallel or loop directive";
  const bool AllUpdate = First.Updates && Second.Updates;

  if (Race.isHarmless())
    Out.fix("use atomic write for the stores, and atomic read for any test");
  else if (First.Combines && Second.Combines)
    Out.fix("repeat the reduction clause for {} on {}", Name, Directive);
  else if (First.IsAtomic != Second.IsAtomic && isOfOneConstruct(Race))
    Out.fix("make both accesses atomic");
  else if (Race.Local && Race.Local->IsByValue && !AllUpdate)
    Out.fix("add private({}) to {}, or declare it inside the loop", Name,
            Directive);
  else if (Race.Local && Race.Local->IsByValue && Writer.Captures)
    Out.fix("use a variable that is declared inside the loop in place of {}",
            Name);
  else if (isOfOneConstruct(Race) && Writer.Updates &&
           (Writer.Captures ||
            (!AllUpdate && Writer.HasFixedAddress && Writer.Operator == "+")) &&
           (Writer.HasFixedAddress || AllUpdate))
    Out.fix("read and update {} in one step, with atomic capture", Name);
  else if (AllUpdate && IsScalar && !Writer.Operator.empty())
    Out.fix("add {} to {}",
            Vocabulary(Race.L.Where).reduction(Writer.Operator, Name),
            Directive);
  else if (AllUpdate && Race.IsBetweenTeams && Writer.Share == ShareKind::None)
    Out.fix("share the work among the teams with distribute, or make the "
            "update atomic");
  else if (AllUpdate && IsScalar && isOfOneConstruct(Race))
    Out.fix("add a reduction clause for {} to {}, or make the update atomic",
            Name, Directive);
  else if (AllUpdate && isOfOneConstruct(Race) && !Root.empty() &&
           Race.L.Where->IsFortran &&
           (Writer.Operator == "max" || Writer.Operator == "min"))
    Out.fix("add reduction({}: {}) to {}", Writer.Operator, Root, Directive);
  else if (AllUpdate && isOfOneConstruct(Race))
    Out.fix("make the update atomic");
  else if (Race.IsBetweenLanes && !IsScalar)
    Out.fix("remove simd, or give it a safelen of no more than the distance "
            "between iterations that depend on each other");
  else if (!isOfOneConstruct(Race) && Race.IsBetweenTeams)
    Out.fix("use two kernels in place of one, so that all teams finish the "
            "first part before the second");
  else if (!isOfOneConstruct(Race))
    Out.fix(
        "put a barrier between the two, or remove the nowait that drops it");
  else if (IsScalar && First.Writes && !First.Updates)
    Out.fix("if {0} gathers a result, add a reduction clause for it to {1}; if "
            "it is a temporary, add private({0})",
            Name, Directive);
  else if (IsScalar)
    Out.fix("add a reduction clause for {} to {}, or make the accesses atomic",
            Name, Directive);
  else if (First.Share == ShareKind::None)
    Out.fix("give each {} its own element, or {}",
            Race.IsBetweenTeams ? "team" : "thread",
            Race.IsBetweenTeams ? "use two kernels in place of one"
                                : "put a barrier between the two");
  else if (First.Writes && Second.Writes)
    Out.fix("give each iteration its own element, or make {} private if it is "
            "scratch space",
            Root.empty() ? Name : Root);
  else
    Out.fix(
        "write to a second array, or use two kernels in place of one; if each "
        "iteration needs an earlier one's result, the loop cannot be parallel");
}

/// "the nowait kernel at a.c:3 writes x[0] at a.c:5"
void describeParty(DiagnosticBuilder &Out, const ConstructParty &Party,
                   bool IsDeferred, const std::string &Object,
                   const char *Role) {
  const bool IsKernel =
      Party.Construct && Party.Construct->Kind == Operation::Launch;
  const std::string Who =
      !Party.Construct
          ? "an asynchronous copy routine"
          : fmt::format("the {}{} {}", IsDeferred ? "nowait " : "",
                        IsKernel                             ? "kernel"
                        : Party.Does == ConstructUse::Unmaps ? "directive"
                                                             : "copy",
                        Out.at(Role, Party.Construct));
  const std::string Where =
      Party.Where.empty() || !Party.Construct
          ? ""
          : " " + Out.at("accessed",
                         framesOf(Out.Ctx, Party.Where, *Party.Construct)[0]);
  Out.detail("{} {} {}{}", Who,
             Party.Does == ConstructUse::Unmaps    ? "unmaps"
             : Party.Does == ConstructUse::IsGiven ? "is given"
                                                   : verbOf(Party),
             Object, Where);
}

} // namespace

void describe(DiagnosticBuilder &Out, const KernelRace &Facts) {
  const KernelParty &Writer = Facts.First.Writes ? Facts.First : Facts.Second,
                    &Other = Facts.First.Writes ? Facts.Second : Facts.First;
  const std::vector<Place> Frames =
      framesOf(Out.Ctx, Writer.Where, *Facts.L.Where);
  const ElementName Element = nameOf(Out, Facts, Frames);
  const auto Does = [](const KernelParty &Party) {
    return Party.Combines ? "combines its reduction into" : verbOf(Party);
  };
  Out.headline(Facts.IsBetweenTeams   ? "data race between teams"
               : Facts.IsBetweenLanes ? "data race between simd lanes"
                                      : "data race between threads",
               Element, Facts.Bytes.Begin);
  Out.detail("{} {} {} {}", whoIs(Writer, Facts.IsBetweenTeams), Does(Writer),
             Element.Phrase, phraseWithFunction(Frames[0]));
  for (const Place &Call : std::span(Frames).subspan(1))
    Out.detail(Out.callerLine(Call));
  Out.detail(
      "{}{} {} it {}", whoIs(Other, Facts.IsBetweenTeams),
      isOfOneConstruct(Facts) || Other.Share != Writer.Share
          ? ""
          : " of another construct",
      Does(Other),
      Out.at("accessed", framesOf(Out.Ctx, Other.Where, *Facts.L.Where)[0]));
  Out.locate(*Facts.L.Where, Facts.L.DeviceNumber);
  Out.Result.Location = Frames[0];
  if (Frames.size() > 1 && Out.Result.Caller == Place{})
    Out.Result.Caller = Frames[1];
  describeWhy(Out, Facts);
  Out.detail(Out.downgradeReason());
  describeFixOf(Out, Facts, Element);
}

void describe(DiagnosticBuilder &Out, const ConstructRace &Facts) {
  const ConstructParty &Named = Facts.Second.Size ? Facts.Second : Facts.First;
  const std::vector<Place> Frames =
      Named.Construct && Named.Size
          ? framesOf(Out.Ctx, Named.Where, *Named.Construct)
          : std::vector<Place>{};
  ElementName Element = nameAccess(Out, {Facts.Holder, Facts.Bytes, Frames});
  if (Facts.has(ConstructUse::IsGiven) && Facts.Holder.Name)
    Element = {variableOf(Facts.Holder), variableOf(Facts.Holder)};
  Out.headline("data race between constructs", Element, Facts.Bytes.Begin);
  describeParty(Out, Facts.First, true, Element.Phrase, "deferred");
  describeParty(Out, Facts.Second, Facts.SecondIsDeferred, "it", "encountered");
  Out.detail("No depend clause, taskwait or taskgroup orders the two on {}.",
             Out.device(Facts.Holder.Device));
  Out.detail(Out.downgradeReason());
  Out.Result.Device = publicNumberOf(Facts.Holder.Device);
  const Site *Blamed =
      Facts.Second.Construct ? Facts.Second.Construct : Facts.First.Construct;
  if (const Site *Where = Blamed ? Blamed : Facts.Holder.CreatedAt)
    Out.Result.Location = Out.Ctx.Program.locate(*Where);

  const std::string Item =
      Facts.Holder.Name && !Out.isFromAllocator(Facts.Holder)
          ? Facts.Holder.Name->Name
          : Variable(Element.Path).Parts.Root;
  const auto TakesDepend = [](const ConstructParty &Party) {
    return Party.Construct && Party.Construct->Kind != Operation::ApiCall;
  };
  if (Facts.Second.Does == ConstructUse::Unmaps && !Facts.SecondIsDeferred)
    Out.fix("put a taskwait before the exit data directive, or before the end "
            "of the data region");
  else if (Out.Ctx.SpeaksOpenAcc)
    Out.fix("give both the same async queue, or put a wait between them");
  else if (Item.empty() || !TakesDepend(Facts.First) ||
           !TakesDepend(Facts.Second) ||
           Facts.Second.Construct->Kind == Operation::Exit)
    Out.fix("put a taskwait before the second");
  else if (Facts.First.Construct == Facts.Second.Construct)
    Out.fix(
        "add depend(inout: {}) to the directive, or put a taskwait after it",
        Item);
  else
    Out.fix("add depend({}: {}) to the first and depend({}: {}) to the "
            "second, or put a taskwait between them",
            Facts.First.Writes ? "inout" : "in", Item,
            Facts.Second.Writes ? "inout" : "in", Item);
}

void describe(DiagnosticBuilder &Out, const DivergentBarrier &Facts) {
  const Place Where = framesOf(Out.Ctx, {Facts.Where}, *Facts.L.Where)[0];
  Out.headline("only some threads reach a barrier", "", 0);
  Out.detail("{} of the {} threads of team {} {} {}", Facts.Arrived,
             Facts.Threads, Facts.Team, Facts.Arrived == 1 ? "waits" : "wait",
             phraseWithFunction(Where));
  Out.locate(*Facts.L.Where, Facts.L.DeviceNumber);
  Out.Result.Location = Where;
  if (Facts.OthersNeedLock)
    Out.detail("One of them holds a lock, or is in a critical region, that "
               "another needs on its way there. "
               "They would wait forever, so ompxray let them go on.");
  else if (Facts.OthersAreAtBarrier)
    Out.detail("Others wait {}.",
               Out.at("waiting",
                      framesOf(Out.Ctx, {Facts.OthersAt}, *Facts.L.Where)[0]));
  else
    Out.detail("The others have left the parallel region.");
  Out.detail(Out.downgradeReason());
  Out.fix(
      "{}",
      Facts.OthersNeedLock
          ? "release the lock, or leave the critical region, before the barrier"
          : "move the barrier out of the condition or loop, so that each "
            "thread reaches it equally often");
}

} // namespace ompxray
