#include "checks/races/TaskOrder.h"

#include <set>

namespace ompxray::races {
namespace {

bool comesAfter(const std::set<Dependence> &Later, Dependence First) {
  using enum Dependence::Type;
  if (Later.empty() || First.Kind == AllMemory ||
      Later.contains({0, AllMemory}))
    return !Later.empty();
  return std::ranges::any_of(std::array{In, InOutSet, Out},
                             [&](Dependence::Type Kind) {
                               return (Kind == Out || Kind != First.Kind) &&
                                      Later.contains({First.On, Kind});
                             });
}

} // namespace

const TaskOrder::Task *TaskOrder::find(const void *Pointer) const {
  const auto Found = Tasks.find(Pointer);
  return Found == Tasks.end() ? nullptr : &Found->second;
}

const TaskOrder::Task *TaskOrder::generatorOf(const void *Pointer) const {
  const Task *Found = find(Pointer);
  while (Found && Found->Children.empty() && !Found->Self)
    Found = find(Found->Parent);
  return Found && !Found->Children.empty() ? Found : nullptr;
}

void TaskOrder::forgetIfIdle(const void *Pointer) {
  if (const Task *Found = find(Pointer);
      Found && Found->Children.empty() && !Found->Parent)
    Tasks.erase(Pointer);
}

void TaskOrder::spawn(const TaskSpawn &Event) {
  using enum TaskSpawn::Type;
  if (const Task *Old = find(Event.Task))
    noteAwaited(Old->Children);
  Tasks.erase(Event.Task);
  if (Event.Kind != DeferredTarget && !Event.IsDetached &&
      !generatorOf(Event.Parent))
    return;
  Task &New = Tasks[Event.Task] = {.Parent = Event.Parent,
                                   .OnlyWaits = Event.Kind == Wait};
  if (Event.Kind == Wait || Event.Kind == Undeferred)
    return;
  Task &Parent = Tasks[Event.Parent];
  New.Self = std::make_shared<Child>(Event.Kind == DeferredTarget, false,
                                     Parent.GroupDepth, Event.IsDetached,
                                     Event.Unawaited);
  for (const auto &Sibling : Parent.Children)
    if (New.Self->IsTarget && Sibling->IsTarget)
      New.Self->Peers.push_back(Sibling);
  Parent.Children.push_back(New.Self);
  // The oldest goes first, so no order between the others is lost.
  if (Parent.Children.size() > Limit) {
    HasForgotten |= Parent.Children.front()->IsTarget;
    noteAwaited({Parent.Children.front()});
    Parent.Children.pop_front();
  }
}

void TaskOrder::noteAwaited(const ChildList &Children) {
  for (const auto &Each : Children)
    Each->Unawaited.reset();
}

TaskOrder::ChildList
TaskOrder::takePredecessors(ChildList &Earlier,
                            std::span<const Dependence> Dependences) {
  std::set Reached(Dependences.begin(), Dependences.end());
  ChildList Taken;
  for (auto Each = Earlier.rbegin(); Each != Earlier.rend(); ++Each)
    if (const std::vector<Dependence> &Own = (*Each)->Dependences;
        std::ranges::any_of(Own, [&Reached](Dependence One) {
          return comesAfter(Reached, One);
        })) {
      Reached.insert(Own.begin(), Own.end());
      Taken.push_back(std::move(*Each));
    }
  std::erase(Earlier, nullptr);
  if (std::ranges::any_of(Taken, &Child::IsDetached)) {
    HasFollowedEvent |= std::ranges::any_of(Earlier, &Child::IsTarget);
    std::ranges::move(std::exchange(Earlier, {}), std::back_inserter(Taken));
  }
  return Taken;
}

void TaskOrder::depend(const TaskDependences &Event) {
  const Task *New = find(Event.Task);
  const auto Parent = New ? Tasks.find(New->Parent) : Tasks.end();
  if (Parent == Tasks.end())
    return;
  if (New->OnlyWaits) {
    noteAwaited(takePredecessors(Parent->second.Children, Event.All));
    forgetIfIdle(New->Parent);
    Tasks.erase(Event.Task);
  } else if (New->Self) {
    auto Unordered = Parent->second.Children;
    std::erase(Unordered, New->Self);
    const ChildList Before = takePredecessors(Unordered, Event.All);
    // A task of the host can tell its parent by means that we do not follow.
    if (!New->Self->IsTarget)
      noteAwaited(Before);
    // The event may also wait for work that has yet to be created.
    New->Self->IsTarget &= std::ranges::none_of(Before, &Child::IsDetached);
    std::erase_if(Unordered, [New](const auto &Sibling) {
      return !New->Self->IsTarget || !Sibling->IsTarget;
    });
    New->Self->Peers.assign(Unordered.begin(), Unordered.end());
    New->Self->Dependences.assign(Event.All.begin(), Event.All.end());
  }
}

void TaskOrder::synchronize(const TaskSynchronization &Event) {
  using enum TaskSynchronization::Type;
  const auto Found = Tasks.find(Event.Task);
  if (Found == Tasks.end())
    return;
  Task &Own = Found->second;
  switch (Event.Kind) {
  case GroupBegin:
    ++Own.GroupDepth;
    break;
  case GroupEnd: {
    // At depth 0, the group began before any of the children.
    std::vector<Dependence> Awaited;
    for (; !Own.Children.empty() &&
           Own.Children.back()->GroupDepth >= Own.GroupDepth;
         Own.Children.pop_back()) {
      noteAwaited({Own.Children.back()});
      std::ranges::copy(Own.Children.back()->Dependences,
                        std::back_inserter(Awaited));
    }
    noteAwaited(takePredecessors(Own.Children, Awaited));
    Own.GroupDepth -= Own.GroupDepth != 0;
    break;
  }
  case AllChildren:
    noteAwaited(std::exchange(Own.Children, {}));
    break;
  case End:
    noteAwaited(Own.Children);
    if (Own.Self) {
      Own.Self->HasEnded = true;
      Own.Self->Peers = {};
      Own.Self->Later = {};
    }
    Tasks.erase(Found);
    return;
  }
  forgetIfIdle(Event.Task);
}

bool TaskOrder::mayRace(const void *Pointer) const {
  const Task *Own = find(Pointer);
  return (Own && Own->isDeferredTarget()) || generatorOf(Pointer);
}

bool TaskOrder::leavesOut(const void *Pointer) const {
  const Task *Own = find(Pointer);
  const Task *Compared =
      Own && Own->isDeferredTarget() ? find(Own->Parent) : generatorOf(Pointer);
  return std::ranges::any_of(Tasks, [Compared](const auto &Entry) {
    return &Entry.second != Compared && !Entry.second.Children.empty();
  });
}

std::vector<TaskOrder::Pair> TaskOrder::add(const void *Pointer,
                                            const Piece &New) {
  std::vector<Pair> Pairs;
  const auto Keep = [this](auto &List, auto Entry) {
    HasForgotten |= List.size() == Limit;
    if (List.size() < Limit)
      List.push_back(std::move(Entry));
  };
  const auto Meet = [&](Child &Peer, bool IsDeferred) {
    for (const Piece &First : Peer.Own)
      Pairs.push_back({First, New, IsDeferred});
    if (Peer.IsTarget && !Peer.HasEnded)
      Keep(Peer.Later, std::pair(New, IsDeferred));
  };
  if (const Task *Own = find(Pointer); Own && Own->isDeferredTarget()) {
    for (const auto &Peer : Own->Self->Peers)
      Meet(*Peer, true);
    for (const auto &[Second, IsDeferred] : Own->Self->Later)
      Pairs.push_back({New, Second, IsDeferred});
    Keep(Own->Self->Own, New);
  } else if (const Task *Generator = generatorOf(Pointer)) {
    for (const auto &Peer : Generator->Children)
      Meet(*Peer, false);
  }
  return Pairs;
}

} // namespace ompxray::races
