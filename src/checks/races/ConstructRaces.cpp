#include "checks/races/ConstructRaces.h"

#include "checks/Downgrades.h"
#include "model/HostHeap.h"

namespace ompxray::races {

void ConstructRaces::withOrder(auto Change) {
  bool HasForgotten = false, HasFollowedEvent = false;
  {
    const auto Tasks = Order.lock();
    Change(*Tasks);
    HasTasks = !Tasks->isEmpty();
    HasForgotten = std::exchange(Tasks->HasForgotten, false);
    HasFollowedEvent = std::exchange(Tasks->HasFollowedEvent, false);
  }
  if (!NamesGaps)
    return;
  if (HasForgotten)
    Ctx.noteSkippedCheck(
        {SkipReason::RaceTaskLimit, std::to_string(TaskOrder::Limit)});
  if (HasFollowedEvent)
    Ctx.noteSkippedCheck({SkipReason::RacesBehindDetach});
}

void ConstructRaces::spawn(const TaskSpawn &Event) {
  if (HasTasks || Event.Kind == TaskSpawn::Type::DeferredTarget ||
      Event.IsDetached)
    withOrder([&Event](TaskOrder &Tasks) { Tasks.spawn(Event); });
}

void ConstructRaces::depend(const TaskDependences &Event) {
  if (HasTasks)
    withOrder([&Event](TaskOrder &Tasks) { Tasks.depend(Event); });
}

void ConstructRaces::synchronize(const TaskSynchronization &Event) {
  if (HasTasks)
    withOrder([&Event](TaskOrder &Tasks) { Tasks.synchronize(Event); });
}

const void *ConstructRaces::ifCompared(const void *Task) {
  if (!HasTasks || !Task || Ctx.Chosen.Races == Choice::Off)
    return nullptr;
  bool MayRace = false, LeavesOut = false;
  withOrder([&](const TaskOrder &Tasks) {
    MayRace = Tasks.mayRace(Task);
    LeavesOut = NamesGaps && Tasks.leavesOut(Task);
  });
  if (LeavesOut)
    Ctx.noteSkippedCheck({SkipReason::RacesBetweenHostTasks});
  return MayRace ? Task : nullptr;
}

// What follows from an early unmapping depends on which construct has won. Only
// a pointer that the kernel really lacks is told too, since it may fault.
void ConstructRaces::report(ConstructRace Race) {
  if (Race.has(ConstructUse::Unmaps) && !Race.MapsItself) {
    const Allocation &Mapping = Race.Holder;
    TheHostHeap.watchObjectAround(Mapping.Host);
    Options::KindSet Following = Options::KindSet().set();
    for (const FindingKind Kept :
         {FindingKind::DataRace, FindingKind::UnmappedZeroLengthSection,
          FindingKind::UnmappedCapture, FindingKind::UnmappedMember,
          FindingKind::HostMemoryAccess})
      Following.reset(static_cast<std::size_t>(Kept));
    Ctx.Explained.add(Mapping.hostRange(), Following);
  }
  Ctx.report(
      downgraded({FindingKind::DataRace, Severity::Error, std::move(Race)}));
}

void ConstructRaces::compare(const void *Task, Footprint Work) {
  Work.sort();
  const auto New = std::make_shared<const Footprint>(std::move(Work));
  std::vector<TaskOrder::Pair> Pairs;
  withOrder([&](TaskOrder &Tasks) { Pairs = Tasks.add(Task, New); });
  for (const auto &[First, Second, SecondIsDeferred] : Pairs) {
    if ((First->IsUnknown && Second->accesses()) ||
        (Second->IsUnknown && First->accesses()))
      Ctx.noteSkippedCheck(
          {SkipReason::RaceLaunchLimit, std::to_string(FollowedLaunches)});
    if ((First->IsPartial && Second->accesses()) ||
        (Second->IsPartial && First->accesses()))
      Ctx.noteSkippedCheck({SkipReason::RaceFootprintLimit});
    std::vector<ConstructRace> Found = conflictsBetween(*First, *Second);
    if (!Found.empty() && ((First->Releases && Second->Acquires) ||
                           (First->Acquires && Second->Releases))) {
      Ctx.noteSkippedCheck({SkipReason::RacesBehindAtomics});
      Found.clear();
    }
    std::ranges::move(conflictsBetween(First->uses(), Second->uses()),
                      std::back_inserter(Found));
    for (ConstructRace &Race : Found) {
      Race.SecondIsDeferred = SecondIsDeferred;
      report(std::move(Race));
    }
  }
}

} // namespace ompxray::races
