#include "offline/port/Updates.h"

#include <algorithm>

namespace ompxray::port {
namespace {

using TransferKind = Transfer::Kind;

bool isRead(const Access *Use) { return Use->What == Access::Kind::Read; }

/// Whether each of them may be passed by, without that being a loop's doing.
bool areConditional(Accesses All, const Step &Run) {
  return std::ranges::all_of(All, [&Run](const Access *Use) {
    bool IsGuarded = false;
    for (const Step *Inner = Use->By; Inner != &Run; Inner = Inner->Parent) {
      const Step &Outer = *Inner->Parent;
      IsGuarded =
          !Outer.Repeats && (IsGuarded || Outer.HasJump ||
                             (Outer.In == Inner->In &&
                              (Outer.Of->What == Statement::Kind::Branch ||
                               Outer.Of->What == Statement::Kind::Switch)));
    }
    return IsGuarded;
  });
}

class UpdateChooser {
public:
  UpdateChooser(Ground &On, const Array &Data, Lifetime &During)
      : On(On), Data(Data), During(During) {
    for (const Access *Use : Data.OnHost)
      if (During.holds(Use->At) && Use->By->Of)
        OnHost.push_back(Use);
  }

  bool serve(const Step &Run);

  /// The last step that could not be served.
  const Step *Failed = nullptr;

private:
  bool serveParts(const Step &Run);
  bool serveOwn(const Step &Run);
  bool serveWhole(const Step &Run, Accesses All);
  bool add(TransferKind What, Spot Where, const Step &Run, Accesses All,
           bool MayNarrow);
  /// Whether no one pair of updates around it could do.
  bool isMixed(const Step &Run) const;

  Ground &On;
  const Array &Data;
  Lifetime &During;
  std::vector<const Access *> OnHost;
};

bool UpdateChooser::isMixed(const Step &Run) const {
  return !Run.Of || !During.holds(Run.Begin) ||
         !within(Data.OnDevice, Run).empty() ||
         (Data.IsDeferred && Run.Waits &&
          Run.Of->What != Statement::Kind::Construct) ||
         std::ranges::any_of(During.Transfers, [&Run](const Transfer &Edge) {
           return !Edge.isUpdate() && Run.Begin < Edge.Where.point() &&
                  Edge.Where.point() < Run.End;
         });
}

bool UpdateChooser::add(TransferKind What, Spot Where, const Step &Run,
                        Accesses All, bool MayNarrow) {
  if (!On.admits(Where, What))
    return false;
  const Names &Known = On.Scopes.at(Where);
  const auto Part = MayNarrow ? extentOf(On.Run.Pool, All, Run) : std::nullopt;
  std::vector<Item> Items;
  const auto Take = [&Items](const Item &Next) {
    if (!std::ranges::count(Items, Next.Text, &Item::Text))
      Items.push_back(Next);
  };
  bool IsFilled = Part && Part->IsFilled && Part->IsWhole;
  for (const Access *Use : All) {
    if (What == TransferKind::Send && isRead(Use))
      continue;
    if (Data.IsHolder) {
      const auto Member = Known.itemFor(*Use->To);
      if (!Member)
        return false;
      Take(*Member);
      continue;
    }
    const Value *Origin = originIn(*Use, Run);
    const auto Narrow =
        Part ? Known.itemsFor(*Data.Of, *Part) : std::vector<Item>();
    const auto Whole = itemsCovering(Known, *Data.Of, Origin, true);
    // The fetch and the send must be of the same bytes.
    const auto Fits = [&](const Item &Next) {
      return (Next.Pointer->Origin == Origin ||
              (Next.Objects.size() == 1 && !Next.Pointer->MayBeNull &&
               Use->Through->Targets.size() == 1)) &&
             (std::ranges::all_of(All, isRead) ||
              std::ranges::count(On.Scopes.at({&Run, !Where.IsAfter})
                                     .itemsFor(*Data.Of, *Part),
                                 Next.Text, &Item::Text));
    };
    if (const auto Found = std::ranges::find_if(Narrow, Fits);
        Found != Narrow.end() && (!Part->IsWhole || Whole.empty())) {
      Take(*Found);
      IsFilled = Part->IsFilled;
    } else if (Whole.empty()) {
      return false;
    } else {
      std::ranges::for_each(Whole, Take);
      IsFilled &=
          Whole.size() == 1 &&
          (Use->Through->Targets.size() == 1
               ? Whole[0].Objects.size() == 1
               : Whole[0].Pointer && Whole[0].Pointer->Origin == Origin);
    }
  }
  for (Item &Next : Items)
    During.Transfers.push_back({What, Where, std::move(Next), &Run,
                                std::ranges::any_of(All, isRead) && !IsFilled,
                                IsFilled});
  return true;
}

bool UpdateChooser::serveWhole(const Step &Run, Accesses All) {
  return add(TransferKind::Fetch, {&Run, false}, Run, All, true) &&
         (std::ranges::all_of(All, isRead) ||
          (On.isClosed(Run.Begin, Run.End) &&
           add(TransferKind::Send, {&Run, true}, Run, All, true)));
}

/// For the tests and the arguments of a step whose parts are served apart.
bool UpdateChooser::serveOwn(const Step &Run) {
  std::vector<const Access *> Own;
  std::ranges::copy_if(within(OnHost, Run), std::back_inserter(Own),
                       [&Run](const Access *Use) { return Use->By == &Run; });
  if (Own.empty())
    return true;
  if (!std::ranges::all_of(Own, isRead))
    return false;
  const bool IsLoop = Run.Of->What == Statement::Kind::Loop;
  const Accesses OnDevice = within(Data.OnDevice, Run);
  if (!IsLoop)
    return (OnDevice.empty() || Own.back()->At < OnDevice[0]->At) &&
           During.holds(Run.Begin) &&
           add(TransferKind::Fetch, {&Run, false}, Run, Own, false);
  // A loop tests again after each round.
  const auto Body =
      std::ranges::find(Run.Parts, Run.Of->Parts.data(),
                        [](const auto &Part) { return Part->Of; });
  return Body != Run.Parts.end() && !(*Body)->Parts.empty() &&
         !(*Body)->Of->any([](const Statement &Part) {
           return Part.What == Statement::Kind::Continue;
         }) &&
         (Run.Of->AlwaysEnters ||
          add(TransferKind::Fetch, {&Spots::withItsStart(Run), false}, Run, Own,
              false)) &&
         add(TransferKind::Fetch,
             {(*Body)->Of->TakesDirectives ? (*Body)->Parts.back().get()
                                           : Body->get(),
              true},
             Run, Own, false);
}

bool UpdateChooser::serveParts(const Step &Run) {
  if (Run.Of && !serveOwn(Run)) {
    Failed = &Run;
    return false;
  }
  return std::ranges::all_of(Run.Parts,
                             [this](const auto &Part) { return serve(*Part); });
}

bool UpdateChooser::serve(const Step &Run) {
  const Accesses All = within(OnHost, Run);
  if (All.empty())
    return true;
  if (isMixed(Run))
    return serveParts(Run);
  const std::size_t Before = During.Transfers.size();
  const auto Try = [&](bool GoesInside) {
    if (GoesInside ? !Run.Repeats && serveParts(Run) : serveWhole(Run, All))
      return true;
    During.Transfers.erase(During.Transfers.begin() +
                               static_cast<std::ptrdiff_t>(Before),
                           During.Transfers.end());
    return false;
  };
  const bool IsConditional = areConditional(All, Run);
  if (Try(IsConditional) || Try(!IsConditional))
    return true;
  Failed = &Run;
  return false;
}

} // namespace

bool Ground::isClosed(Point First, Point Last) const {
  const auto IsOutside = [=](Point At) { return At < First || At > Last; };
  for (Point At = First; At <= Last; ++At)
    if ((At != First &&
         std::ranges::any_of(Run.Points[At].Before, IsOutside)) ||
        (At != Last && !isFinal(At) &&
         std::ranges::any_of(Run.Points[At].After, IsOutside)))
      return false;
  return true;
}

std::vector<Item> itemsCovering(const Names &Known, const flow::Object &Data,
                                const Value *Origin, bool MayBeOneOf) {
  std::vector<Item> All = Known.itemsFor(Data);
  // Another pointer than the one that is used may be null when that is not.
  std::erase_if(All, [Origin](const Item &Next) {
    return Next.Pointer && Next.Pointer->MayBeNull &&
           Next.Pointer->Origin != Origin;
  });
  for (const Item &Next : All)
    if (Next.Objects.size() > 1 && Next.IsWhole && MayBeOneOf &&
        Next.Pointer->Origin == Origin)
      return {Next};
  for (const bool MayBePart : {false, true})
    for (const Item &Next : All)
      if ((MayBePart || Next.IsWhole) &&
          (Next.Objects.size() == 1 ||
           (MayBeOneOf && Next.Pointer->Origin == Origin)))
        return {Next};
  // Pointers that differ, and are as many as their arrays, have only swapped.
  for (const Item &First : All) {
    std::vector<Item> Swapped;
    for (const Item &Next : All)
      if (Swapped.size() < First.Objects.size() &&
          std::ranges::is_permutation(Next.Objects, First.Objects) &&
          std::ranges::none_of(Swapped, [&Next](const Item &Other) {
            return Other.Pointer->Origin == Next.Pointer->Origin;
          }))
        Swapped.push_back(Next);
    if (Swapped.size() == First.Objects.size())
      return Swapped;
  }
  return {};
}

const Step *addUpdates(Ground &On, const Array &Data, Lifetime &During) {
  UpdateChooser Chooser(On, Data, During);
  return Chooser.serve(On.Run.Whole) ? nullptr : Chooser.Failed;
}

} // namespace ompxray::port
