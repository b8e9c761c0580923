#include "offline/port/Demand.h"

#include <algorithm>
#include <functional>
#include <unordered_set>

namespace ompxray::port {
namespace {

/// After all transfers at a point.
constexpr int LastRank = 5;

/// Whether the two copies of its one array are equal after it.
bool synchronizes(const Transfer &Copy) {
  return Copy.Named.IsWhole && Copy.Named.Objects.size() == 1;
}

/// The copies of one array, and what the code between them does.
struct Timeline {
  const Array *Data;
  /// In the order of their ranks.
  std::map<Point, std::vector<Transfer *>> Transfers;
  std::vector<const Lifetime *> Lifetimes;
  /// Past these points, going back, the host's or the device's values are dead.
  std::set<Point> HostFills, DeviceFills, Allocations;
  /// A kernel may have written since the host last had all values.
  std::set<const Transfer *> Stale;
  /// The entries at which the host may have any value to send.
  std::set<const Transfer *> Set;
  /// Where each walk has been, by its side and the pointer that is read.
  std::map<std::pair<bool, const Value *>, std::unordered_set<Point>> Visited;

  bool isResidentAt(Point At) const {
    return std::ranges::any_of(
        Lifetimes, [At](const Lifetime *During) { return During->holds(At); });
  }
  /// Whether it may also have left the device on the way there.
  bool isMaybeGoneAt(Point At) const {
    return std::ranges::any_of(Transfers, [At](const auto &Some) {
      const Transfer &Copy = *Some.second[0];
      return Copy.What == Transfer::Kind::Exit && !Copy.Where.IsAfter &&
             Some.first < At;
    });
  }
  std::span<Transfer *const> at(Point At) const {
    const auto Found = Transfers.find(At);
    return Found == Transfers.end() ? std::span<Transfer *const>()
                                    : Found->second;
  }
};

class Demand {
public:
  Demand(const flow::Flow &Run, std::span<Lifetime *const> All);

  void markAll();

private:
  void findFills(Timeline &Of) const;
  /// Visits each point that follows one of Starts, while Visit returns true.
  void spread(std::vector<Point> Starts,
              const std::function<bool(Point)> &Visit) const;
  void findStates(Timeline &Of) const;
  void walkBack(Timeline &Of, bool OnDevice, const Value *Origin, Point From,
                int Rank);
  /// These two return whether the walk goes on.
  bool passForHost(Timeline &Of, Point At, int Rank, const Value *Origin);
  bool passForDevice(Timeline &Of, Point At, int Rank);
  void refresh(Timeline &Of, Transfer &Fetch);
  void mark(Transfer &Copy);
  void supply(Timeline &Of, Transfer &Copy);

  const flow::Flow &Run;
  /// By the serials of their objects.
  std::map<std::size_t, Timeline> Timelines;
  std::multimap<decltype(std::declval<Transfer>().written()), Transfer *> Same;
  std::vector<Transfer *> Pending;
};

Demand::Demand(const flow::Flow &Run, std::span<Lifetime *const> All)
    : Run(Run) {
  for (Lifetime *During : All) {
    for (const Array *Data : During->Own) {
      Timeline &Own =
          Timelines.try_emplace(Data->Of->Serial, Data).first->second;
      Own.Lifetimes.push_back(During);
      for (Transfer &Copy : During->Transfers)
        if (Copy.Named.leadsTo(*Data->Of))
          Own.Transfers[Copy.Where.point()].push_back(&Copy);
    }
    for (Transfer &Copy : During->Transfers)
      Same.emplace(Copy.written(), &Copy);
  }
  for (auto &[Serial, Own] : Timelines) {
    for (auto &[At, Some] : Own.Transfers)
      std::ranges::sort(Some, {}, &Transfer::rank);
    findFills(Own);
    findStates(Own);
  }
}

void Demand::findFills(Timeline &Of) const {
  const Array &Data = *Of.Data;
  for (const Access *Use : Data.Breaks)
    if (Use->What == Access::Kind::Allocate)
      Of.Allocations.insert(Use->At);
  const auto Fills = [this](Accesses All, const Step &Some) {
    const auto Part = extentOf(Run.Pool, All, Some);
    return Part && Part->IsWhole && Part->IsFilled &&
           All[0]->Through->Targets.size() == 1;
  };
  std::set<const Step *> Seen;
  for (const Access *Use : Data.OnDevice)
    if (const Step &Kernel = *Use->By->Kernel;
        Seen.insert(&Kernel).second && Use->What == Access::Kind::Write &&
        Fills(within(Data.OnDevice, Kernel), Kernel))
      Of.DeviceFills.insert(Kernel.Begin + 1);
  for (const Access *Use : Data.OnHost)
    for (const Step *Outer = Use->By;
         Outer->Of && Use->What == Access::Kind::Write &&
         within(Data.OnDevice, *Outer).empty() && Seen.insert(Outer).second;
         Outer = Outer->Parent)
      if (Fills(within(Data.OnHost, *Outer), *Outer))
        Of.HostFills.insert(Outer->End - 1);
}

void Demand::spread(std::vector<Point> Starts,
                    const std::function<bool(Point)> &Visit) const {
  std::vector<bool> Seen(Run.Points.size());
  while (!Starts.empty()) {
    const Point At = Starts.back();
    Starts.pop_back();
    for (const Point Next : Run.Points[At].After)
      if (!Seen[Next]) {
        Seen[Next] = true;
        if (Visit(Next))
          Starts.push_back(Next);
      }
  }
}

void Demand::findStates(Timeline &Of) const {
  std::vector<Point> Writes;
  const auto AddWrites = [&Writes](Accesses All) {
    for (const Access *Use : All)
      if (Use->What == Access::Kind::Write)
        Writes.push_back(Use->At);
  };
  AddWrites(Of.Data->OnDevice);
  spread(Writes, [&Of](Point At) {
    int Last = LastRank;
    for (const Transfer *Copy : Of.at(At)) {
      if (Copy->rank() <= Last)
        Of.Stale.insert(Copy);
      if (!Copy->isUpdate() ||
          (synchronizes(*Copy) && Copy->What == Transfer::Kind::Fetch))
        Last = std::min(Last, Copy->rank());
    }
    return Last == LastRank;
  });
  AddWrites(Of.Data->OnHost);
  if (Of.Data->Of->What == flow::Object::Kind::Static)
    Writes.push_back(0);
  spread(Writes, [&Of](Point At) {
    Of.Set.insert(Of.at(At).begin(), Of.at(At).end());
    return !Of.Allocations.contains(At);
  });
}

void Demand::mark(Transfer &Copy) {
  // One directive serves all chains of calls.
  for (auto [Next, End] = Same.equal_range(Copy.written()); Next != End; ++Next)
    if (!std::exchange(Next->second->IsNeeded, true))
      Pending.push_back(Next->second);
}

bool Demand::passForHost(Timeline &Of, Point At, int Rank,
                         const Value *Origin) {
  const std::span<Transfer *const> Here = Of.at(At);
  const auto HasOrigin = [Origin](const Transfer *Copy) {
    return Copy->What == Transfer::Kind::Exit && Copy->Named.Pointer &&
           Copy->Named.Pointer->Origin == Origin;
  };
  bool GoesOn = !Of.HostFills.contains(At) && !Of.Allocations.contains(At);
  for (auto Next = Here.rbegin(); Next != Here.rend(); ++Next) {
    Transfer &Copy = **Next;
    if (Copy.rank() >= Rank || !Of.Stale.contains(&Copy))
      continue;
    if (Copy.What == Transfer::Kind::Exit) {
      if (Copy.Named.Objects.size() == 1 || HasOrigin(&Copy) ||
          std::ranges::none_of(Here, HasOrigin))
        mark(Copy);
      GoesOn = false;
    } else if (GoesOn && Copy.What == Transfer::Kind::Fetch &&
               synchronizes(Copy)) {
      mark(Copy);
      return false;
    }
  }
  return GoesOn;
}

bool Demand::passForDevice(Timeline &Of, Point At, int Rank) {
  const std::span<Transfer *const> Here = Of.at(At);
  bool GoesOn = true;
  for (auto Next = Here.rbegin(); Next != Here.rend(); ++Next) {
    Transfer &Copy = **Next;
    if (Copy.rank() >= Rank)
      continue;
    if (Copy.What == Transfer::Kind::Enter) {
      if (Of.Set.contains(&Copy))
        mark(Copy);
      GoesOn = false;
    } else if (Copy.What == Transfer::Kind::Send) {
      mark(Copy);
      GoesOn &= !synchronizes(Copy);
    }
  }
  return GoesOn && !Of.DeviceFills.contains(At) && !Of.Allocations.contains(At);
}

void Demand::walkBack(Timeline &Of, bool OnDevice, const Value *Origin,
                      Point From, int Rank) {
  auto &Seen = Of.Visited[{OnDevice, Origin}];
  for (std::vector<Point> Ways{From}; !Ways.empty(); Rank = LastRank) {
    const Point At = Ways.back();
    Ways.pop_back();
    if (!(OnDevice ? passForDevice(Of, At, Rank)
                   : passForHost(Of, At, Rank, Origin)))
      continue;
    for (const Point Earlier : Run.Points[At].Before) {
      // In the round before, the pointer was another.
      const bool Forgets = Origin && Earlier > At;
      if (Forgets && Of.Visited[{OnDevice, nullptr}].insert(Earlier).second)
        walkBack(Of, OnDevice, nullptr, Earlier, LastRank);
      if (!Forgets && Seen.insert(Earlier).second)
        Ways.push_back(Earlier);
    }
  }
}

/// The host's code that it serves needs the values.
void Demand::refresh(Timeline &Of, Transfer &Fetch) {
  if (Of.Stale.contains(&Fetch))
    mark(Fetch);
  else
    walkBack(Of, false, nullptr, Fetch.Where.point(), Fetch.rank());
}

/// The side that it copies from needs the values.
void Demand::supply(Timeline &Of, Transfer &Copy) {
  const Item &Named = Copy.Named;
  if (Copy.What != Transfer::Kind::Send)
    return walkBack(Of, Copy.What != Transfer::Kind::Enter,
                    Copy.What == Transfer::Kind::Enter &&
                            Named.Objects.size() > 1
                        ? Named.Pointer->Origin
                        : nullptr,
                    Copy.Where.point(), Copy.rank());
  for (Transfer *Fetch : Of.at(Copy.Serves->Begin))
    if (Fetch->What == Transfer::Kind::Fetch && !Copy.IsFilled)
      refresh(Of, *Fetch);
}

void Demand::markAll() {
  for (auto &[Serial, Own] : Timelines) {
    for (const auto *Uses : {&Own.Data->OnDevice, &Own.Data->OnHost})
      for (const Access *Use : *Uses) {
        const bool IsResident = Own.isResidentAt(Use->At);
        // A kernel outside all lifetimes maps it from the host, and back. In
        // one, the host's reads have their fetches.
        if (Use->IsOnDevice ? !IsResident || Use->What != Access::Kind::Write
                            : Use->What == Access::Kind::Read &&
                                  (!IsResident || Own.isMaybeGoneAt(Use->At)))
          walkBack(Own, Use->IsOnDevice && IsResident,
                   Use->Through->Targets.size() > 1 && !Use->IsOnDevice
                       ? Use->Through->Origin
                       : nullptr,
                   Use->At, LastRank);
      }
    for (const auto &[At, Some] : Own.Transfers)
      for (Transfer *Copy : Some)
        if (Copy->What == Transfer::Kind::Fetch && Copy->IsRead)
          refresh(Own, *Copy);
        else if (Copy->What == Transfer::Kind::Enter && Own.Data->IsHolder)
          mark(*Copy);
  }
  while (!Pending.empty()) {
    Transfer &Copy = *Pending.back();
    Pending.pop_back();
    for (const flow::Object *Target : Copy.Named.Objects)
      if (const auto Found = Timelines.find(Target->Serial);
          Found != Timelines.end() &&
          std::ranges::count(Found->second.at(Copy.Where.point()), &Copy))
        supply(Found->second, Copy);
  }
}

} // namespace

void markNeeded(const flow::Flow &Run, std::span<Lifetime *const> All) {
  Demand(Run, All).markAll();
}

} // namespace ompxray::port
