#include "offline/analysis/CopyFlow.h"

#include "offline/analysis/PathWalker.h"
#include "source/Tokens.h"

namespace ompxray {
namespace {

/// How the two copies stand on one path. A trail is its index in a list, and 0
/// for none.
struct Copies {
  bool hostMayBeNewer() const { return HostWrite || HostMayHaveWritten; }
  bool deviceMayBeNewer() const { return DeviceWrite || DeviceMayHaveWritten; }
  auto operator<=>(const Copies &) const = default;

  unsigned References = 0;
  /// The last write, by the data's own name, that the other side lacks.
  std::size_t HostWrite = 0, DeviceWrite = 0;
  /// The first host write since DeviceWrite, and the directive that has dropped
  /// DeviceWrite's values.
  std::size_t HostWriteOnOld = 0, Release = 0;
  /// Through another name, or in unknown code.
  bool HostMayHaveWritten = false, DeviceMayHaveWritten = false;
  bool WasSent = false, WasFetched = false, FetchIsUnused = false;
  /// Another directive has made a mapping of its own.
  bool IsMappedByOther = false;
};

/// What some code does with the data.
struct DataAccess {
  bool Reads = false, Writes = false, MayWrite = false, MayUse = false;
};

/// How a directive moves the data.
struct Movement {
  bool sends() const { return Type.starts_with("to"); }
  bool fetches() const { return Type.ends_with("from"); }

  std::string Type;
  bool IsAlways = false, IsWhole = true, IsPlanned = false;
};

/// What follows the base of a list item.
std::string sectionOf(const WrittenItem &Item, bool IsFortran) {
  const std::string Rest = normalized(
      std::string_view(Item.Text).substr(Item.parts().Base.size()), IsFortran);
  return Rest.starts_with("[0:") ? "[" + Rest.substr(2) : Rest;
}

/// The storage, in the root's names, that each call gives a directive's item.
void findStorage(const OutlinedUnit &Unit, const FunctionOutline &Function,
                 const Bindings &Names, const FlowQuestion &Asked,
                 int DepthLeft, std::set<std::string> &Into) {
  Function.Body.forEach([&](const Statement &Step) {
    if (&Step == Asked.Maps)
      Into.insert(Names.resolve(Asked.Data.Storage));
    for (const Call &Made : Step.Calls)
      if (const FunctionOutline *Callee = Unit.calleeOf(Made);
          DepthLeft && Callee && Unit.effectsOf(*Callee).Offloads)
        findStorage(Unit, *Callee, Bindings(Made, *Callee, Names), Asked,
                    DepthLeft - 1, Into);
  });
}

class CopyWalker final : public PathWalker<Copies> {
public:
  CopyWalker(const FlowQuestion &Asked, std::string Storage)
      : PathWalker(Asked.Unit), Asked(Asked),
        Data{std::move(Storage), Asked.Data.Type} {}

  FlowAnswer answer();

private:
  States perform(const Statement &Step, const Effects &Done,
                 States In) override;
  States enter(const Statement &Construct, States In) override;
  States pass(const Statement &Step, bool IsAfter, States In) override;

  static States each(const States &All, auto Change) {
    States Changed;
    for (Copies Next : All) {
      Change(Next);
      Changed.insert(Next);
    }
    return Changed;
  }
  void doubt(FlowDoubt Why, bool Applies = true) {
    if (Applies && Answer.Doubt == FlowDoubt::None)
      Answer.Doubt = Why;
  }
  std::size_t indexOfTrail(const Statement &Step);
  void miss(bool IsToHost, std::size_t Write, std::size_t Read,
            std::size_t Release = 0);
  bool isOwn(const PlannedCopy &Planned);
  DataAccess accessIn(const Effects &Done) const;
  std::optional<Movement> movementOf(const Statement &Construct);

  void readOnHost(Copies &Now, const Statement &Step, const DataAccess &Does);
  void writeOnHost(Copies &Now, const Statement &Step);
  void send(Copies &Now, const Movement &How);
  void fetch(Copies &Now, const Movement &How);
  void map(Copies &Now, const Statement &Construct, const Movement &How);
  void unmap(Copies &Now, const Statement &Construct, const Movement &How);
  bool feedsOtherResults(const Statement &Kernel, const Effects &Done) const;
  States runKernel(const Statement &Kernel, bool IsMapped, const States &In);
  void checkClauses(const Statement &Construct);

  const FlowQuestion &Asked;
  const Use Data;
  FlowAnswer Answer;
  std::vector<Trail> Trails{{}};
  std::set<std::array<std::size_t, 4>> Misses;
  /// Those that have a planned copy.
  std::set<const FunctionOutline *> Edited;
};

std::size_t CopyWalker::indexOfTrail(const Statement &Step) {
  Trail Here = trailTo(Step);
  const std::size_t Index = std::ranges::find(Trails, Here) - Trails.begin();
  if (Index == Trails.size())
    Trails.push_back(std::move(Here));
  return Index;
}

void CopyWalker::miss(bool IsToHost, std::size_t Write, std::size_t Read,
                      std::size_t Release) {
  if (Misses.insert({IsToHost, Write, Read, Release}).second)
    Answer.Missed.push_back(
        {IsToHost, Trails[Write], Trails[Read], Trails[Release]});
}

/// Another call may give the same directive other data.
bool CopyWalker::isOwn(const PlannedCopy &Planned) {
  const bool IsOwn = overlap(names().resolve(Planned.Storage), Data.Storage);
  doubt(FlowDoubt::OtherCallers, !IsOwn);
  Edited.insert(&function());
  return IsOwn;
}

DataAccess CopyWalker::accessIn(const Effects &Done) const {
  DataAccess Does;
  for (const Use &Next : Done.Uses) {
    const bool IsNamed = overlap(Next.Storage, Data.Storage);
    const bool MayAlias = IsNamed || Unit.mayAlias(Next, Data);
    Does.Reads |= IsNamed && Next.Reads;
    Does.Writes |= IsNamed && Next.Writes;
    Does.MayWrite |= MayAlias && Next.Writes;
    Does.MayUse |= MayAlias;
  }
  if (!Done.RunsUnknownCode)
    return Does;
  // It is not known on which side such code runs.
  const bool Reaches = Does.MayUse || !Unit.isUnshared(Data.Storage);
  return {.MayWrite = Reaches, .MayUse = Reaches};
}

void CopyWalker::readOnHost(Copies &Now, const Statement &Step,
                            const DataAccess &Does) {
  const bool WasSeen = Asked.SeenReads.contains(&Step);
  if (Now.DeviceWrite || (WasSeen && Now.DeviceMayHaveWritten)) {
    miss(true, Now.DeviceWrite, indexOfTrail(Step), Now.Release);
    Answer.ReadsUnusedSnapshot |= Now.FetchIsUnused;
    Answer.ReadsFirstValues |= !Now.WasFetched;
    Answer.UpdatesFirstValues |=
        !Now.WasFetched && Now.WasSent && Does.MayWrite;
  } else {
    Now.FetchIsUnused = false;
  }
  Answer.UsesUnsentValues |= Now.HostWrite && !Does.Writes;
}

void CopyWalker::writeOnHost(Copies &Now, const Statement &Step) {
  if (!Now.References) {
    Now = {.IsMappedByOther = Now.IsMappedByOther};
    return;
  }
  Now.HostWrite = indexOfTrail(Step);
  if (Now.DeviceWrite && !Now.HostWriteOnOld)
    Now.HostWriteOnOld = Now.HostWrite;
}

CopyWalker::States CopyWalker::perform(const Statement &Step,
                                       const Effects &Done, States In) {
  const DataAccess Does = accessIn(Done);
  const bool Reads =
      Does.Reads || (Does.MayUse && Asked.SeenReads.contains(&Step));
  const bool Repoints = std::ranges::any_of(Done.Uses, [&](const Use &Next) {
    return Next.Writes && leadsTo(Next.Storage, Data.Storage) &&
           !overlap(Next.Storage, Data.Storage);
  });
  return each(In, [&](Copies &Now) {
    if (Now.References) {
      doubt(FlowDoubt::PointerChanges, Repoints);
      doubt(FlowDoubt::ConditionalCode, function().HasConditionalCode);
      doubt(FlowDoubt::NotFollowed,
            function().IsIrregular || Done.IsIncomplete);
    }
    if (Reads)
      readOnHost(Now, Step, Does);
    if (Does.Writes || Repoints)
      writeOnHost(Now, Step);
    else if (Does.MayWrite && Now.References)
      Now.HostMayHaveWritten = true;
    if (Does.MayWrite && Done.RunsUnknownCode && Now.References)
      Answer.DeviceMayWrite = Now.DeviceMayHaveWritten = true;
  });
}

// A copy of a part is taken to be the part that matters.
void CopyWalker::send(Copies &Now, const Movement &How) {
  if (How.IsWhole && Now.HostWriteOnOld)
    miss(true, Now.DeviceWrite, Now.HostWriteOnOld);
  else if (How.IsPlanned)
    doubt(FlowDoubt::MayReplaceValues, Now.deviceMayBeNewer());
  Now.HostMayHaveWritten = !How.IsWhole && Now.hostMayBeNewer();
  Now.HostWrite = 0;
  if (How.IsWhole) {
    Now.DeviceWrite = Now.HostWriteOnOld = 0;
    Now.DeviceMayHaveWritten = false;
    Now.WasSent = true;
  }
}

void CopyWalker::fetch(Copies &Now, const Movement &How) {
  if (How.IsPlanned && Now.HostWrite)
    miss(false, Now.HostWrite, 0);
  // The program may mean to drop what the host has written, or may have lost
  // it.
  doubt(FlowDoubt::MayReplaceValues,
        Now.HostWrite && How.IsWhole && !How.IsPlanned);
  if (How.IsPlanned) {
    doubt(FlowDoubt::MayReplaceValues, Now.HostMayHaveWritten);
    Answer.MayFetchUnset |= !Now.WasSent;
  }
  Now.DeviceMayHaveWritten = !How.IsWhole && Now.deviceMayBeNewer();
  Now.DeviceWrite = Now.HostWriteOnOld = 0;
  Now.WasFetched = Now.FetchIsUnused = true;
  if (How.IsWhole) {
    Now.HostWrite = 0;
    Now.HostMayHaveWritten = false;
  }
}

void CopyWalker::map(Copies &Now, const Statement &Construct,
                     const Movement &How) {
  constexpr unsigned MaxReferences = 4;
  if (!Now.References && How.sends() && Now.DeviceWrite)
    readOnHost(Now, Construct, {});
  if (!Now.References && &Construct != Asked.Maps) {
    Now = {.IsMappedByOther = true};
    return;
  }
  doubt(FlowDoubt::NotFollowed,
        Now.IsMappedByOther || Now.References == MaxReferences);
  if (!Now.References)
    Now = {};
  if (How.sends() && (!Now.References || How.IsAlways))
    send(Now, How);
  Now.References = std::min(Now.References + 1, MaxReferences);
}

void CopyWalker::unmap(Copies &Now, const Statement &Construct,
                       const Movement &How) {
  Now.IsMappedByOther = false;
  if (!Now.References)
    return;
  if (Asked.Maps)
    Now.References = How.Type == "delete" ? 0 : Now.References - 1;
  if (How.fetches() && (!Now.References || How.IsAlways))
    fetch(Now, How);
  if (Now.References)
    return;
  Now.HostWrite = Now.HostWriteOnOld = 0;
  Now.HostMayHaveWritten = false;
  Now.Release = Now.deviceMayBeNewer() ? indexOfTrail(Construct) : 0;
}

CopyWalker::States CopyWalker::pass(const Statement &Step, bool IsAfter,
                                    States In) {
  const auto Time =
      IsAfter ? PlannedCopy::When::After : PlannedCopy::When::Before;
  for (const PlannedCopy &Planned : Asked.Copies)
    if (Planned.At == &Step && Planned.Time == Time && !In.empty() &&
        isOwn(Planned))
      In = each(In, [&](Copies &Now) {
        const Movement How{.Type = Planned.Type, .IsPlanned = true};
        doubt(FlowDoubt::NotFollowed, Now.IsMappedByOther);
        if (Now.References)
          How.sends() ? send(Now, How) : fetch(Now, How);
      });
  return In;
}

std::optional<Movement> CopyWalker::movementOf(const Statement &Construct) {
  const Directive &Omp = Construct.Omp;
  std::optional<Movement> Found;
  for (const Clause &In : Omp.Clauses)
    for (const WrittenItem &Item : In.Items) {
      const std::string Storage = names().resolve(Item.Storage);
      if (!overlap(Storage, Data.Storage) || In.Name == "depend" ||
          In.Name == "shared" ||
          normalized(Item.parts().Length.value_or("")) == "0")
        continue;
      const bool Reduces = In.Name == "reduction";
      doubt(FlowDoubt::NotFollowed, !Reduces && (Found || !In.movesData()));
      if (In.movesData() || (Reduces && !Found))
        Found = {Reduces ? "tofrom" : Omp.mapTypeOf(In),
                 std::ranges::any_of(In.Modifiers,
                                     [](const WrittenItem &Word) {
                                       return normalized(Word.Text, true) ==
                                              "always";
                                     }),
                 Storage.size() <= Data.Storage.size() &&
                     sectionOf(Item, Omp.IsFortran) ==
                         sectionOf(Asked.Data, Omp.IsFortran)};
    }
  for (const PlannedCopy &Planned : Asked.Copies)
    if (Planned.At == &Construct && Planned.Time == PlannedCopy::When::Within &&
        isOwn(Planned))
      Found = {Planned.Type, Found && Found->IsAlways, true, true};
  return Found;
}

bool CopyWalker::feedsOtherResults(const Statement &Kernel,
                                   const Effects &Done) const {
  return std::ranges::any_of(Done.Uses, [&](const Use &Next) {
    const auto &Locals = function().Locals;
    const auto Own = std::ranges::find(Locals, variableOf(Next.Storage),
                                       &FunctionOutline::Local::Storage);
    const bool IsPrivate =
        Own != Locals.end() && !isIndirect(Next.Storage) &&
        (Kernel.Where.contains(Own->Scope.Begin) ||
         (Own->IsScalar &&
          std::ranges::none_of(Kernel.Omp.itemsAt(Next.Storage),
                               [](const ClauseItem &Item) {
                                 return Item.In.Name != "private";
                               })));
    return Next.Writes && !IsPrivate &&
           !overlap(names().resolve(Next.Storage), Data.Storage);
  });
}

CopyWalker::States CopyWalker::runKernel(const Statement &Kernel, bool IsMapped,
                                         const States &In) {
  const Effects Own = Unit.effectsOf(Kernel);
  const DataAccess Does = accessIn(names().resolve(Own));
  if (!Does.MayUse)
    return In;
  checkClauses(Kernel);
  doubt(FlowDoubt::NotFollowed,
        Own.IsIncomplete ||
            (Kernel.IsConcurrent && !Asked.ConcurrentLoopsAreKernels));
  return each(In, [&](Copies &Now) {
    // It gets the host's values, in a mapping or a copy of its own.
    if (!Now.References || (Asked.Data.IsScalar && !IsMapped)) {
      if (Does.Reads)
        readOnHost(Now, Kernel, {});
      return;
    }
    if (Does.Reads || Does.Writes)
      Answer.Kernels.insert(&Kernel);
    if (Does.Reads && Now.HostWrite)
      miss(false, Now.HostWrite, indexOfTrail(Kernel));
    Answer.FeedsOtherResults |=
        (Does.Reads || !Does.Writes) && feedsOtherResults(Kernel, Own);
    Answer.DeviceMayWrite |= Does.MayWrite;
    if (Does.Writes)
      Now.DeviceWrite = indexOfTrail(Kernel);
    else
      Now.DeviceMayHaveWritten |= Does.MayWrite;
  });
}

/// All directives that use the data must run in order, and on one device.
void CopyWalker::checkClauses(const Statement &Construct) {
  const Directive &Omp = Construct.Omp;
  const auto ValueOf = [](const Directive &In, const char *Name) {
    const Clause *Found = In.find(Name);
    return Found && !Found->Items.empty() ? normalized(Found->Items[0].Text)
                                          : "";
  };
  doubt(FlowDoubt::DeferredWork, Omp.has("nowait"));
  doubt(FlowDoubt::NotFollowed,
        Omp.IsInMacro || Omp.has("defaultmap") || Omp.has("finalize") ||
            (Omp.has("kernels") && Asked.Data.IsScalar) ||
            (Omp.has("if") && !Omp.has("update")) ||
            ValueOf(Omp, "device") !=
                (Asked.Maps ? ValueOf(Asked.Maps->Omp, "device") : ""));
}

CopyWalker::States CopyWalker::enter(const Statement &Construct, States In) {
  const Directive &Omp = Construct.Omp;
  if (!Construct.isTarget() && !Construct.IsConcurrent) {
    const Effects Done = names().resolve(Unit.effectsOf(Construct));
    doubt(FlowDoubt::DeferredWork,
          (Done.Offloads || Omp.has("task")) && accessIn(Done).MayUse);
    return walkParts(Construct, std::move(In));
  }
  const auto How = In.empty() ? std::nullopt : movementOf(Construct);
  if (How || Omp.IsInMacro)
    checkClauses(Construct);
  if (Omp.has("update")) {
    States Out = each(In, [&](Copies &Now) {
      if (How && Now.References)
        How->sends() ? send(Now, *How) : fetch(Now, *How);
    });
    if (Omp.has("if"))
      Out.merge(In);
    return Out;
  }
  if (How && !Omp.has("exit"))
    In = each(In, [&](Copies &Now) { map(Now, Construct, *How); });
  In = Omp.has("data") ? walkParts(Construct, std::move(In))
                       : runKernel(Construct, How.has_value(), In);
  if (How && !Omp.has("enter"))
    In = each(In, [&](Copies &Now) { unmap(Now, Construct, *How); });
  return In;
}

FlowAnswer CopyWalker::answer() {
  const Copies Start{.References = !Asked.Maps, .WasSent = !Asked.Maps};
  const States End = walkFunction(Asked.Root, {}, {Start});
  if (!Asked.Root.IsMain &&
      (!Asked.Maps || std::ranges::any_of(End, &Copies::References)))
    Answer.Doubt = FlowDoubt::OutlivesRoot;
  doubt(FlowDoubt::NotFollowed, GaveUp);
  // An edit acts on all calls of its function, so all must have been walked.
  for (std::vector Pending(Edited.begin(), Edited.end()); !Pending.empty();) {
    const FunctionOutline *Function = Pending.back();
    Pending.pop_back();
    doubt(FlowDoubt::ConditionalCode, Function->HasConditionalCode);
    if (Function == &Asked.Root)
      continue;
    doubt(FlowDoubt::OtherCallers,
          Function->HasOtherCallers || !Visited.contains(Function));
    for (const auto &[Caller, Made] : Unit.callsOf(*Function))
      if (Edited.insert(Caller.In).second)
        Pending.push_back(Caller.In);
  }
  return std::move(Answer);
}

} // namespace

FlowAnswer followCopies(const FlowQuestion &Asked) {
  constexpr int MaxCallDepth = 6;
  std::set<std::string> Storage;
  if (Asked.Maps)
    findStorage(Asked.Unit, Asked.Root, {}, Asked, MaxCallDepth, Storage);
  else
    Storage = {Asked.Data.Storage};
  if (Storage.size() > 1)
    return {.Doubt = FlowDoubt::OtherCallers};
  if (Storage.empty() || Storage.begin()->empty() ||
      Storage.begin()->starts_with('?'))
    return {.Doubt = FlowDoubt::NotFollowed};
  return CopyWalker(Asked, *Storage.begin()).answer();
}

} // namespace ompxray
