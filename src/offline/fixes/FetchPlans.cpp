// Plans the edits that bring a kernel's results to the host.
#include "offline/fixes/CopyRepair.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

constexpr std::string_view Fetch = "target update from(";

/// Makes an exit directive copy its item back. `from` would copy only if this
/// is the last reference, and `delete` need not be.
void copyBackAtExit(FixBuilder &Way, const SourceDirective &Exit,
                    ClauseItem Item) {
  if (Exit->mapTypeOf(Item.In) != "delete")
    return Way.retype(Exit, Item, "from");
  for (const Clause &Other : Exit->Clauses)
    Way.noteObstacle(Obstacle::OtherClause, Other.Name != "map");
  if (const auto Before = anchorBeside(Exit.At, *Exit.Step, Side::Before))
    Way.insertDirective(*Before, fmt::format("{}{})", Fetch, Item.Item.Text));
}

/// The guesses for one result that does not reach the host.
class FetchGuesses {
public:
  FetchGuesses(Plan &Ways, const MappedData &Data, const remedy::Copies &State,
               OldValues Replaced)
      : Ways(Ways), Data(Data), State(State), Replaced(Replaced) {}

  void whenUnmapped(const Place &ReleasedAt);
  void withSiblings();
  void beforeHostCode(Frames Where);
  void afterLaunch(const Place &Launch);

private:
  bool sweepsOwnData(Frames Where) const;
  /// A new copy back also brings what no kernel has set.
  void finish(FixBuilder &Way) const {
    Way.Result.Replaced = Replaced;
    if (State.HasUnsetBytes && Data.mayBeSetOnHost())
      copyInWhenMapped(Way, Data);
  }
  void update(const Anchor &At, Frames Where) const {
    for (FixBuilder *Way : Data.guessDirective(At, Where, Fetch))
      finish(*Way);
  }

  Plan &Ways;
  const MappedData &Data;
  const remedy::Copies &State;
  OldValues Replaced;
};

/// The other pointers of the item's clause that are assigned while they are
/// mapped, as two buffers are when they are swapped.
std::vector<ClauseItem> twinsOf(const SourceDirective &Region,
                                ClauseItem Item) {
  const Effects Inside = Region.At.unit().effectsOf(*Region.Step);
  const auto IsRepointed = [&Inside](const WrittenItem &Next) {
    return std::ranges::any_of(Inside.Uses, [&Next](const Use &Done) {
      return Done.Writes && Done.Storage + "*" == Next.Storage;
    });
  };
  std::vector<ClauseItem> Found;
  for (const Clause &In : Region->Clauses)
    for (const WrittenItem &Other : In.Items)
      if (In.Name == "map" && &Other != &Item.Item && IsRepointed(Item.Item) &&
          IsRepointed(Other) && !Region->mapTypeOf(In).ends_with("from"))
        Found.push_back({In, Other});
  return Found;
}

void FetchGuesses::whenUnmapped(const Place &ReleasedAt) {
  const auto Unmaps = Ways.directiveAt(ReleasedAt);
  const auto Item = Unmaps ? Data.itemIn(*Unmaps) : std::nullopt;
  if (!Unmaps || !Item)
    return;
  const std::string Type = (*Unmaps)->mapTypeOf(Item->In);
  if (Type.ends_with("from")) {
    if (const auto Whole = Data.wholeOf(*Unmaps, *Item))
      Ways.guess().change(*Unmaps, *Item, Type, Whole->Text);
    return;
  }
  const auto Begin = [this]() -> FixBuilder & {
    FixBuilder &Way = Ways.guess();
    Way.Result.Replaced = Replaced;
    return Way;
  };
  if ((*Unmaps)->has("exit")) {
    FixBuilder &Way = Begin();
    copyBackAtExit(Way, *Unmaps, *Item);
    return finish(Way);
  }
  // Which of two has the result depends on the number of swaps.
  const std::vector<ClauseItem> Twins = twinsOf(*Unmaps, *Item);
  if (Twins.size() == 1 && &Twins[0].In != &Item->In) {
    FixBuilder &Way = Begin();
    Way.retype(*Unmaps, Twins[0], "tofrom");
    Way.retype(*Unmaps, *Item, "tofrom");
  } else if (!Twins.empty() && Twins.size() + 1 == Item->In.Items.size()) {
    Begin().retypeAll(*Unmaps, Item->In, "tofrom");
  }
  Begin().retype(*Unmaps, *Item,
                 Type == "to" || Data.mayBeSetOnHost() ? "tofrom" : "from");
}

void FetchGuesses::withSiblings() {
  for (const SourceDirective &Exit : Data.exitsWithoutIt()) {
    const auto Items = Data.Names.itemsAt(Data.stackAt(Exit.At));
    const bool ComesLater =
        std::ranges::any_of(Data.FindingStack, [&](auto &Frame) {
          return Frame.Function == Exit.At.Function && Frame.At < Exit.At.At;
        });
    if (!Items.empty() && !ComesLater) {
      FixBuilder &Way = Ways.guess();
      Way.addItem(Exit, "from", Items[0].Text);
      finish(Way);
    }
  }
}

/// Whether a loop reads a member or a global there, so that one update in that
/// function serves all its callers.
bool FetchGuesses::sweepsOwnData(Frames Where) const {
  const auto IsInLoop = [](const SourcePoint &At) {
    const auto Place = anchorOfHostCode(At, Side::Before);
    return Place && Place->beside().any([&At](const Statement &Step) {
      return Step.What == Statement::Kind::Loop && Step.Where.contains(At.At);
    });
  };
  const std::vector<std::string> Bases = Data.Names.basesAt(Where);
  return !Bases.empty() && !startsFromLocal(storageAt(Bases[0], Where[0])) &&
         IsInLoop(Where[0]) && !IsInLoop(Where[1]);
}

// From the outermost caller on, so that a function which is called for each
// element does not get the update, unless a kernel may run in between.
void FetchGuesses::beforeHostCode(Frames Where) {
  std::size_t Nearest = 0;
  while (Nearest + 1 < Where.size() && Where[Nearest].directives().empty() &&
         !sweepsOwnData(Where.subspan(Nearest)) &&
         anchorOfHostCode(Where[Nearest + 1], Side::Before))
    ++Nearest;
  std::vector<std::size_t> Order;
  for (std::size_t Depth = std::min(Nearest + 1, Where.size()); Depth--;)
    Order.push_back(Depth);
  for (std::size_t Depth = Nearest + 1; Depth < Where.size(); ++Depth)
    Order.push_back(Depth);
  for (const std::size_t Depth : Order) {
    auto At = anchorOfHostCode(Where[Depth], Side::Before);
    // The read is in a condition, or beside a call that offloads.
    if (const auto Others = anchorsAround(Where[Depth], Side::Before);
        !At && !Others.empty())
      At = Others.back();
    if (At)
      update(*At, Where.subspan(Depth));
  }
}

void FetchGuesses::afterLaunch(const Place &Launch) {
  const auto Kernel = Ways.pointAt(Launch);
  const auto Places =
      Kernel ? anchorsAround(*Kernel, Side::After) : std::vector<Anchor>();
  for (const Anchor &At : Places)
    if (&At == &Places.back() || At.beside().any([&](const Statement &Step) {
          return Step.What == Statement::Kind::Loop &&
                 Step.Where.Begin == At.beside().Where.Begin;
        }))
      update(At, Data.stackAt(At.point()));
}

/// Lets an update that stopped short of the read copy the whole mapping, unless
/// it seems meant for a part: its first index varies, or it is in a loop that
/// the read is not in.
void lengthenUpdate(Plan &Ways, const MappedData &Data, const Place &Short) {
  const auto Update = Ways.directiveAt(Short);
  const auto Part = Update ? Data.itemIn(*Update) : std::nullopt;
  if (!Update || !Part ||
      !pathsIn(Part->Item.parts().Lower.value_or("")).empty())
    return;
  for (const Statement *Outer : Update->At.statements())
    if (Outer->What == Statement::Kind::Loop &&
        std::ranges::none_of(Data.FindingStack, [&](const SourcePoint &Frame) {
          return Frame.Function == Update->At.Function &&
                 Outer->Where.contains(Frame.At);
        }))
      return;
  const auto Whole = Data.wholeOf(*Update, *Part);
  if (!Whole)
    return;
  CopyRepair Repair(Ways, Data);
  Repair.seeRead(Data.FindingStack);
  Repair.assume(*Update, "from", Part->Item.Storage);
  FixBuilder &Way = Ways.way();
  Way.change(*Update, *Part, (*Update)->mapTypeOf(Part->In), Whole->Text);
  Way.noteObstacle(Obstacle::LengthMayDiffer, !Whole->IsSure);
  Way.noteObstacle(Repair.obstacle());
  if (Repair.follow().MayFetchUnset && Data.mayBeSetOnHost())
    copyInWhenMapped(Way, Data);
}

} // namespace

void plan(Plan &Ways, const remedy::FetchResult &Facts) {
  MappedData Data(Ways, Facts.Data);
  if (Facts.HostReads)
    Data.addAccess(Ways.Facts.Stack);
  lengthenUpdate(Ways, Data, Facts.ShortUpdate);
  repairCopies(Ways, Data, Facts, true);
  FetchGuesses Guesses(Ways, Data, Facts.State,
                       Facts.WasSent && !Facts.WasFetched &&
                               Facts.Data.Size > sizeof(double)
                           ? OldValues::MayBeMeant
                           : OldValues::AreUnknown);
  if (Facts.IsReleased) {
    Guesses.whenUnmapped(Facts.ReleasedAt);
  } else {
    Guesses.withSiblings();
    Guesses.beforeHostCode(Data.FindingStack);
  }
  lengthenCopies(Ways, Data, true);
  Guesses.afterLaunch(Facts.At);
  Ways.noteLack(Obstacle::NoPlace, !Facts.IsReleased);
}

void plan(Plan &Ways, const remedy::DropCopyBack &Facts) {
  const MappedData Data(Ways, Facts.Data);
  const auto Copies = Ways.directiveAt(Facts.At);
  const auto Item = Copies ? Data.itemIn(*Copies) : std::nullopt;
  if (Copies && Item && (Facts.KeepsCopyIn || Item->In.Name == "map")) {
    const std::string Type = (*Copies)->has("exit") ? "release"
                             : Facts.KeepsCopyIn    ? "to"
                                                    : "alloc";
    CopyRepair Repair(Ways, Data);
    Repair.assume(*Copies, Type, Item->Item.Storage);
    FixBuilder &Way = Ways.way();
    Way.retype(*Copies, *Item, Type);
    Way.noteObstacle(Repair.obstacle());
    Way.noteObstacle(Obstacle::OneInput, Repair.follow().DeviceMayWrite);
  }
  guessSends(Ways, Data, Facts);
}

void plan(Plan &Ways, const remedy::ReverseUpdate &Facts) {
  MappedData Data(Ways, Facts.Data);
  Data.addAccess(Facts.State.HostWrite);
  const auto Update = Ways.directiveAt(Facts.At);
  const auto Item = Update ? Data.itemIn(*Update) : std::nullopt;
  const auto Reverse = [&] {
    if (!Update || !Item || Item->In.Name != "to")
      return;
    CopyRepair Repair(Ways, Data);
    Repair.assume(*Update, "from", Item->Item.Storage);
    FixBuilder &Way = Ways.way();
    Way.retype(*Update, *Item, "from");
    Way.noteObstacle(Obstacle::BothHaveChanges, Facts.State.HostWrote);
    Way.noteObstacle(Repair.obstacle());
  };
  // If the host has values to send, it is rather a fetch that is missing.
  FetchGuesses Guesses(Ways, Data, Facts.State, OldValues::AreNotMeant);
  if (Facts.State.HostWrote)
    Guesses.beforeHostCode(Ways.stackOf(Facts.State.HostWrite));
  Reverse();
  Guesses.afterLaunch(Facts.Launched);
}

void plan(Plan &Ways, const remedy::UpdateBeforeRelease &Facts) {
  const MappedData Data(Ways, Facts.Data);
  const auto Update = Ways.directiveAt(Facts.At),
             Exit = Ways.directiveAt(Facts.ReleasedAt);
  if (!Update || !Exit)
    return;
  const auto Released = Data.itemIn(*Exit), Fetched = Data.itemIn(*Update);
  if (!Released || !Fetched)
    return;
  const auto Before = anchorBeside(Update->At, *Update->Step, Side::Before);
  const bool FollowsAtOnce = Before && Before->neighbour() == Exit->Step &&
                             (*Exit)->has("exit") &&
                             (*Update)->Clauses.size() == 1 &&
                             !Update->At.Function->HasConditionalCode;
  FixBuilder &Way = FollowsAtOnce ? Ways.way() : Ways.guess();
  if ((*Exit)->has("exit"))
    copyBackAtExit(Way, *Exit, *Released);
  else
    Way.retype(*Exit, *Released, "tofrom");
  Way.removeItem(*Update, *Fetched);
}

} // namespace ompxray
