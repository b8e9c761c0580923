#include "checks/races/RaceCheck.h"

#include "checks/Downgrades.h"
#include "checks/access/Modules.h"
#include "checks/races/ConstructRaces.h"
#include "checks/races/GpuTrace.h"
#include "checks/races/KernelThread.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

using namespace races;

class RaceSubscriber final : public RaceCheck {
public:
  using RaceCheck::RaceCheck;

  void onRebuiltImageLoad(const RebuiltImageLoad &Event) override {
    if (Ctx.Chosen.Races != Choice::Auto)
      return;
    if (!Ctx.Tables.lock()->device(Event.DeviceNumber).IsCpu ||
        FollowsMemory.exchange(true))
      return;
    Between.NamesGaps = true;
    const auto Earlier = Ctx.Tables.lock()->snapshot(AllDevices);
    for (const DeviceSnapshot &Each : Earlier)
      for (const auto *Records : {&Each.Mappings, &Each.Blocks})
        for (const Allocation &Alloc : *Records)
          onAllocate({Alloc});
  }
  void onAllocate(const Allocate &Event) override {
    if (FollowsMemory && Event.New.holdsData())
      Shared.add(Event.New);
  }
  void onHostFree(const HostFree &Event) override {
    if (SharesHostMemory)
      Shared.remove(Event.Freed);
  }
  void onDeviceFinalize(const DeviceFinalize &Event) override {
    Shared.removeDevice(Event.DeviceNumber);
    (*Gpus.lock())[Event.DeviceNumber].Buffer = 0;
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    const Construct &C = Event.C;
    const Operation Kind = C.L.Where->Kind;
    if (Kind != Operation::Exit && Kind != Operation::Update)
      return;
    const void *Task = Between.ifCompared(Event.Task);
    if (Task && Kind == Operation::Exit)
      compareHeld(Task, C, {.Uses = dataLoweredBy(Ctx, C)});
    else if (Task)
      Between.compare(Task,
                      {.Construct = C.L.Where, .Uses = dataGivenTo(Ctx, C)});
  }

  // On a GPU, the memory of a nowait construct is released after its end.
  void onDirectiveEnd(const DirectiveEnd &Event) override {
    Holder *Open = ThreadLocal<Holder>::peek();
    if (!Open || Open->C != &Event.C)
      return;
    const Holder Done = std::exchange(*Open, {});
    if (auto Ended = dataEndedAmong(Ctx, Done.Uses); !Ended.empty())
      Between.compare(Done.Task,
                      {.Construct = Event.C.L.Where, .Uses = std::move(Ended)});
  }

  Address startKernel(const LaunchBegin &Event, bool ChecksAccesses) override {
    const Launch &L = Event.C.L;
    const bool IsAsked = Ctx.Chosen.Races == Choice::On;
    if (L.isNative()) {
      if (IsAsked)
        Ctx.noteSkippedCheck({SkipReason::RacesInNativeKernels});
      return 0;
    }
    const bool IsChecked =
        IsAsked || (FollowsMemory && L.On.IsCpu && isRebuilt(L));
    const void *Task = Between.ifCompared(Event.Task);
    if (Task)
      compareHeld(Task, Event.C,
                  {.Uses = dataGivenTo(Ctx, Event.C),
                   .HasFootprint = IsChecked && (L.On.IsCpu ? isRebuilt(L)
                                                            : ChecksAccesses)});
    return IsChecked ? follow(Event, Task, ChecksAccesses) : 0;
  }

  void onLaunchEnd(const LaunchEnd &Event) override {
    auto *Open = ThreadLocal<std::deque<Running>>::peek();
    if (!Open || Open->empty() || Open->back().L != &Event.L)
      return;
    const void *Task = Open->back().Task;
    KernelRun::Results Done = finish(Open->back());
    Done.Touched.IsUnknown = !Open->back().IsFollowed;
    Open->pop_back();

    for (Skip Skipped : Done.Skips) {
      Skipped.IsUnwanted = Ctx.Chosen.Races != Choice::On;
      Ctx.noteSkippedCheck(Skipped);
    }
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

  void onRelease(const Release &Event) override {
    if (FollowsMemory)
      Shared.remove(Event.Gone.targetRange());
  }

  void onTaskSpawn(const TaskSpawn &Event) override { Between.spawn(Event); }
  void onTaskDependences(const TaskDependences &Event) override {
    Between.depend(Event);
  }
  void onTaskSynchronization(const TaskSynchronization &Event) override {
    Between.synchronize(Event);
  }

private:
  struct Running {
    const Launch *L;
    /// As ConstructRaces::ifCompared().
    const void *Task;
    /// The kernel's footprint is taken.
    bool IsFollowed = false;
    std::optional<KernelRun> OnCpu;
    std::optional<GpuTrace> OnGpu;
  };

  /// A construct that may turn out to have the last reference to its data.
  struct Holder {
    const Construct *C = nullptr;
    const void *Task = nullptr;
    std::vector<DataUse> Uses;
  };

  void compareHeld(const void *Task, const Construct &C, Footprint Work) {
    ThreadLocal<Holder>::get() = {&C, Task, Work.Uses};
    Work.Construct = C.L.Where;
    Between.compare(Task, std::move(Work));
  }

  static bool isRebuilt(const Launch &L) {
    return access::findRebuiltKernel(L.Where->Kernel) != nullptr;
  }

  Address follow(const LaunchBegin &Event, const void *Task,
                 bool ChecksAccesses) {
    const Launch &L = Event.C.L;
    Running &New =
        ThreadLocal<std::deque<Running>>::get().emplace_back(&L, Task);
    New.IsFollowed =
        Task && ++(*LaunchCounts.lock())[L.Where] <= FollowedLaunches;
    if (L.On.IsCpu) {
      KernelRun &Run = New.OnCpu.emplace(Shared, L, New.IsFollowed);
      if (L.On.SkipsMaps) {
        SharesHostMemory = true;
        Run.followHostMemory(sharedObjectsOf(Ctx, L), Event.StackTop);
      }
      ThreadLocal<KernelThread>::get().expect(&Run);
      return 0;
    }
    Ctx.noteSkippedCheck(
        {.Reason = SkipReason::RacesOnGpu, .DeviceNumber = L.DeviceNumber});
    if (L.On.SkipsMaps)
      Ctx.noteSkippedCheck({SkipReason::RacesInSharedMemory});
    if (!ChecksAccesses) {
      Ctx.noteSkippedCheck({SkipReason::RacesNotRebuilt});
      return 0;
    }
    GpuTurns &Turns = (*Gpus.lock())[L.DeviceNumber];
    return New.OnGpu.emplace(Turns, *L.On.Backend, New.IsFollowed).buffer();
  }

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

  void compareKernel(const void *Task, const Launch &L, Footprint Touched) {
    Touched.Construct = L.Where;
    for (const Argument &Item : L.Arguments)
      if (Item.PassedAs == Route::Storage)
        Touched.Held.push_back({Item.Value, Item.Size});
    Between.compare(Task, std::move(Touched));
  }

  /// A kernel's own copies depend on what else has the data mapped, so its
  /// accesses stand for them, and an unmapping stands for its copy. Source is 0
  /// unless it is on the host.
  void compareCopy(AddressRange Target, Address Source, const Site *At,
                   const void *Task, bool Writes) {
    Task = At && At->Kind == Operation::Launch ? nullptr
                                               : Between.ifCompared(Task);
    const auto Found = Task
                           ? Ctx.copyOf(&DeviceTables::findHolder, Target.Begin)
                           : std::nullopt;
    if (!Found || (At && At->Kind == Operation::Exit && !Found->isReferenced()))
      return;
    const auto Holder = std::make_shared<Allocation>(*Found);
    const bool IsUpdate = At && At->Kind == Operation::Update;
    Target = Target.intersection(Holder->targetRange());
    Footprint Copy{.Construct = At,
                   .ChangesReferences =
                       At && At->Kind != Operation::ApiCall && !IsUpdate};
    Copy.add(Target, Holder,
             std::make_shared<RacingAccess>(RacingAccess{.Writes = Writes}),
             Source ? std::optional(hashOf(Source - Target.Begin))
                    : std::nullopt);
    if (IsUpdate)
      Copy.Uses = {
          {Writes ? DataUse::Role::Sends : DataUse::Role::Fetches,
           Holder->Device,
           {Holder->Host + (Target.Begin - Holder->Target), Target.Size},
           Holder}};
    Between.compare(Task, std::move(Copy));
  }

  Memory Shared;
  /// False spares programs that have no use for Shared its upkeep.
  std::atomic<bool> FollowsMemory = Ctx.Chosen.Races == Choice::On;
  std::atomic<bool> SharesHostMemory = false;
  Guarded<std::map<int, GpuTurns>> Gpus;
  Guarded<std::map<const Site *, std::uint64_t>> LaunchCounts;
  ConstructRaces Between{Ctx};
};

} // namespace

std::unique_ptr<RaceCheck> makeRaceCheck(CheckContext &Ctx) {
  return makeSubscriber<RaceSubscriber>(Ctx);
}

} // namespace ompxray
