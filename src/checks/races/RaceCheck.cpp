#include "checks/races/RaceCheck.h"

#include "checks/Downgrades.h"
#include "checks/races/GpuTrace.h"
#include "checks/races/KernelThread.h"
#include "checks/races/TaskOrder.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

using namespace races;

/// Taking a footprint is slow, so it is done only for so many launches of each
/// directive.
constexpr unsigned FollowedLaunches = 16;

class RaceSubscriber final : public RaceCheck {
public:
  using RaceCheck::RaceCheck;

  void onAllocate(const Allocate &Event) override {
    if (Event.New.holdsData())
      Shared.add(Event.New);
  }
  void onRelease(const Release &Event) override {
    Shared.remove(Event.Gone.targetRange());
  }
  void onDeviceFinalize(const DeviceFinalize &Event) override {
    Shared.removeDevice(Event.DeviceNumber);
    (*Gpus.lock())[Event.DeviceNumber].Buffer = 0;
  }

  Address startKernel(const LaunchBegin &Event, bool IsRebuilt) override {
    const Launch &L = Event.C.L;
    if (L.isNative()) {
      Ctx.noteSkippedCheck({SkipReason::RacesInNativeKernels});
      return 0;
    }
    if (L.On.SkipsMaps)
      Ctx.noteSkippedCheck({SkipReason::RacesInSharedMemory});
    Running &New = ThreadLocal<std::deque<Running>>::get().emplace_back(
        &L, ifCompared(Event.Task));
    New.IsFollowed =
        New.Task && ++(*LaunchCounts.lock())[L.Where] <= FollowedLaunches;
    if (L.On.IsCpu) {
      ThreadLocal<KernelThread>::get().expect(
          &New.OnCpu.emplace(Shared, L, New.IsFollowed));
      return 0;
    }
    Ctx.noteSkippedCheck(
        {.Reason = SkipReason::RacesOnGpu, .DeviceNumber = L.DeviceNumber});
    if (!IsRebuilt) {
      Ctx.noteSkippedCheck({SkipReason::RacesNotRebuilt});
      return 0;
    }
    GpuTurns &Turns = (*Gpus.lock())[L.DeviceNumber];
    return New.OnGpu.emplace(Turns, *L.On.Backend, New.IsFollowed).buffer();
  }

  void onLaunchEnd(const LaunchEnd &Event) override {
    auto *Open = ThreadLocal<std::deque<Running>>::peek();
    if (!Open || Open->empty() || Open->back().L != &Event.L)
      return;
    const void *Task = Open->back().Task;
    KernelRun::Results Done = finish(Open->back());
    Done.Touched.IsUnknown = !Open->back().IsFollowed;
    Open->pop_back();

    for (const Skip &Skipped : Done.Skips)
      Ctx.noteSkippedCheck(Skipped);
    const std::size_t Callers =
        Done.Races.empty() ? 0 : hashOfCallers(*Event.L.Where);
    for (KernelRace &Race : Done.Races)
      Ctx.report(downgraded(
          {FindingKind::DataRace, Severity::Error, std::move(Race), Callers}));
    if (Task)
      compareKernel(Task, Event.L, std::move(Done.Touched));
  }

  void onCopyToDevice(const CopyToDevice &Event) override {
    compareCopy(Event.Copy.Target, Event.Copy.Source, Event.At, Event.Task,
                true);
  }
  void onCopyFromDevice(const CopyFromDevice &Event) override {
    compareCopy(Event.Copy.Target, 0, Event.At, Event.Task, false);
  }

  void onTaskSpawn(const TaskSpawn &Event) override {
    if (HasTasks || Event.Kind == TaskSpawn::Type::DeferredTarget)
      withOrder([&Event](TaskOrder &Tasks) { Tasks.spawn(Event); });
  }
  void onTaskDependences(const TaskDependences &Event) override {
    if (HasTasks)
      withOrder([&Event](TaskOrder &Tasks) { Tasks.depend(Event); });
  }
  void onTaskSynchronization(const TaskSynchronization &Event) override {
    if (HasTasks)
      withOrder([&Event](TaskOrder &Tasks) { Tasks.synchronize(Event); });
  }

private:
  struct Running {
    const Launch *L;
    /// As ifCompared().
    const void *Task;
    /// The kernel's footprint is taken.
    bool IsFollowed = false;
    std::optional<KernelRun> OnCpu;
    std::optional<GpuTrace> OnGpu;
  };

  KernelRun::Results finish(Running &Kernel) {
    if (Kernel.OnCpu) {
      ThreadLocal<KernelThread>::get().expect(nullptr);
      return Kernel.OnCpu->finish();
    }
    if (!Kernel.OnGpu || !Kernel.IsFollowed)
      return {};
    std::optional<Footprint> Traced = Kernel.OnGpu->read(Ctx);
    if (!Traced)
      return {.Skips = {{SkipReason::RacesWithoutTrace}}};
    return {.Touched = std::move(*Traced)};
  }

  void withOrder(auto Change) {
    bool HasForgotten = false;
    {
      const auto Tasks = Order.lock();
      Change(*Tasks);
      HasTasks = !Tasks->isEmpty();
      HasForgotten = std::exchange(Tasks->HasForgotten, false);
    }
    if (HasForgotten)
      Ctx.noteSkippedCheck(
          {SkipReason::RaceTaskLimit, std::to_string(TaskOrder::Limit)});
  }

  /// Task, or null if its work is compared with no other.
  const void *ifCompared(const void *Task) {
    if (!HasTasks)
      return nullptr;
    bool MayRace = false, LeavesOut = false;
    withOrder([&](const TaskOrder &Tasks) {
      MayRace = Tasks.mayRace(Task);
      LeavesOut = Tasks.leavesOut(Task);
    });
    if (LeavesOut)
      Ctx.noteSkippedCheck({SkipReason::RacesBetweenHostTasks});
    return MayRace ? Task : nullptr;
  }

  void compareKernel(const void *Task, const Launch &L, Footprint Touched) {
    Touched.Construct = L.Where;
    for (const Argument &Item : L.Arguments)
      if (Item.PassedAs == Route::Storage)
        Touched.Held.push_back({Item.Value, Item.Size});
    compare(Task, std::move(Touched));
  }

  /// A kernel's own copies depend on what else has the data mapped, so its
  /// accesses stand for them. Source is 0 unless it is on the host.
  void compareCopy(AddressRange Target, Address Source, const Site *At,
                   const void *Task, bool Writes) {
    Task = At && At->Kind == Operation::Launch ? nullptr : ifCompared(Task);
    const auto Holder =
        Task ? Ctx.copyOf(&DeviceTables::findHolder, Target.Begin)
             : std::nullopt;
    const bool ByDirective = At && At->Kind != Operation::ApiCall;
    if (!Holder)
      return;
    Footprint Copy{.Construct = At,
                   .ChangesReferences =
                       ByDirective && At->Kind != Operation::Update};
    Copy.add(Target.intersection(Holder->targetRange()),
             std::make_shared<Allocation>(*Holder),
             std::make_shared<RacingAccess>(RacingAccess{.Writes = Writes}),
             Source ? std::optional(hashOf(Source - Target.Begin))
                    : std::nullopt);
    compare(Task, std::move(Copy));
  }

  void compare(const void *Task, Footprint Work) {
    Work.sort();
    const auto New = std::make_shared<const Footprint>(std::move(Work));
    std::vector<TaskOrder::Pair> Pairs;
    withOrder([&](TaskOrder &Tasks) { Pairs = Tasks.add(Task, New); });
    for (const auto &[First, Second, SecondIsDeferred] : Pairs) {
      if (First->IsUnknown || Second->IsUnknown)
        Ctx.noteSkippedCheck(
            {SkipReason::RaceLaunchLimit, std::to_string(FollowedLaunches)});
      if (First->IsPartial || Second->IsPartial)
        Ctx.noteSkippedCheck({SkipReason::RaceFootprintLimit});
      for (ConstructRace &Race : conflictsBetween(*First, *Second)) {
        Race.SecondIsDeferred = SecondIsDeferred;
        if ((First->Releases && Second->Acquires) ||
            (First->Acquires && Second->Releases))
          Ctx.noteSkippedCheck({SkipReason::RacesBehindAtomics});
        else
          Ctx.report(downgraded(
              {FindingKind::DataRace, Severity::Error, std::move(Race)}));
      }
    }
  }

  Memory Shared;
  Guarded<std::map<int, GpuTurns>> Gpus;
  Guarded<std::map<const Site *, std::uint64_t>> LaunchCounts;
  Guarded<TaskOrder> Order;
  /// False spares most programs that lock.
  std::atomic<bool> HasTasks = false;
};

} // namespace

std::unique_ptr<RaceCheck> makeRaceCheck(CheckContext &Ctx) {
  return makeSubscriber<RaceSubscriber>(Ctx);
}

} // namespace ompxray
