// Wrappers for the calls that GCC emits for OpenMP.
#include "frontends/libgomp/Constructs.h"
#include "frontends/libgomp/CpuDevice.h"
#include "frontends/libgomp/Declared.h"
#include "frontends/libgomp/Plugin.h"
#include "runtime/State.h"
#include "support/platform/Processor.h"

using namespace ompxray;
using namespace ompxray::gomp;

namespace {

using Body = void(void *);
using MapFunction = void(int, std::size_t, void **, std::size_t *,
                         unsigned short *);
using DataFunction = void(int, std::size_t, void **, std::size_t *,
                          unsigned short *, unsigned, void **);

constinit Original<void(int, Body *, std::size_t, void **, std::size_t *,
                        unsigned short *, unsigned, void **, void **)>
    Target{"GOMP_target_ext"};
constinit Original<DataFunction> TargetUpdate{"GOMP_target_update_ext"},
    TargetEnterOrExit{"GOMP_target_enter_exit_data"};
constinit Original<void(void **)> WaitForDependences{"GOMP_taskwait_depend"};
constinit Original<void(Body *, void *, void *, long, long, bool, unsigned,
                        void **, int, void *)>
    CreateTask{"GOMP_task"};

/// A construct with what it points to, so that it can run after its call.
struct TargetCall {
  ConstructCall Call;
  unsigned Flags;
  void **Arguments = nullptr;

  std::vector<void *> OwnBegins{}, OwnArguments{};
  std::vector<std::size_t> OwnSizes{};
  std::vector<std::vector<std::max_align_t>> OwnValues{};

  void copyArguments();
  void run();
};

void TargetCall::copyArguments() {
  MapArrays &Arrays = Call.Arrays;
  OwnBegins.assign(Arrays.Begins, Arrays.Begins + Arrays.Count);
  OwnSizes.assign(Arrays.Sizes, Arrays.Sizes + Arrays.Count);
  for (std::size_t Index = 0; Index < Arrays.Count; ++Index)
    if ((Arrays.Kinds[Index] & 0xff) == Firstprivate && OwnBegins[Index])
      OwnBegins[Index] = std::memcpy(
          OwnValues.emplace_back(OwnSizes[Index] / sizeof(std::max_align_t) + 1)
              .data(),
          OwnBegins[Index], OwnSizes[Index]);
  for (void **Next = Arguments; Next && *Next; ++Next) {
    OwnArguments.push_back(*Next);
    if (addressOf(*Next) & ArgumentHasValue)
      OwnArguments.push_back(*++Next);
  }
  OwnArguments.push_back(nullptr);
  Arrays = {Arrays.Count, OwnBegins.data(), OwnSizes.data(), Arrays.Kinds};
  Arguments = OwnArguments.data();
}

void TargetCall::run() {
  Call.Shape.StackTop = addressOf(__builtin_frame_address(0));
  runConstruct(Call, [this](const MapArrays &Passed) {
    const auto [Count, Begins, Sizes, Kinds] = Passed;
    if (Call.Kernel)
      Target(Call.Device, Call.Kernel, Count, Begins, Sizes, Kinds,
             Flags & ~NoWait, nullptr, Arguments);
    else
      (Call.Kind == Operation::Update ? TargetUpdate : TargetEnterOrExit)(
          Call.Device, Count, Begins, Sizes, Kinds, Flags & ~NoWait, nullptr);
  });
}

void noteSchedulingPoint() {
  if (hasDeferredWork() && !RunningKernel)
    runGuarded([] { noteWaitForAll(Model::OpenMp); });
}

/// libgomp would run a deferred construct without our wrapper. Outside parallel
/// regions all earlier tasks have ended, so there it can run at once.
void runInOrder(TargetCall Own, void **Dependences) {
  Own.Call.Order = orderingOfTarget(Own.Flags, Dependences);
  if (!Dependences || !Own.Call.Order.IsDeferred || !isInParallelRegion()) {
    if (Dependences && !Own.Call.Order.IsDeferred && isInParallelRegion())
      noteSchedulingPoint();
    if (Dependences)
      WaitForDependences(Dependences);
    return Own.run();
  }
  auto *Later = new TargetCall(std::move(Own));
  Later->copyArguments();
  if (ConstructCall &Call = Later->Call; deviceFor(Model::OpenMp, Call.Device))
    runGuarded([&Call] {
      Call.Created.emplace().create(Model::OpenMp, Call.Order, Call.Arrays,
                                    true);
    });
  CreateTask(
      +[](void *Data) {
        std::unique_ptr<TargetCall>(*static_cast<TargetCall **>(Data))->run();
      },
      static_cast<void *>(&Later), nullptr, long{sizeof(void *)},
      long{alignof(void *)}, true, TaskHasDependences, Dependences, 0, nullptr);
}

/// 0 if the number is open, and -1 if it is only known inside the region.
std::int32_t teamsIn(void **Arguments) {
  for (; Arguments && *Arguments; ++Arguments) {
    const auto Word = reinterpret_cast<std::intptr_t>(*Arguments);
    const std::intptr_t Value =
        Word & ArgumentHasValue ? reinterpret_cast<std::intptr_t>(*++Arguments)
                                : Word >> ArgumentValueShift;
    if ((Word & (ArgumentDeviceMask | ArgumentIdMask)) == ArgumentTeams)
      return static_cast<std::int32_t>(Value);
  }
  return 0;
}

struct ParallelRegion {
  Body *Run;
  void *Data;
  /// Null on the host.
  const KernelContext *OfLauncher;
};

/// The threads of a kernel's region must know that they are in one.
void runParallelRegion(void *Given) {
  const auto [Run, Data, OfLauncher] = *static_cast<ParallelRegion *>(Given);
  if (OfLauncher && !RunningKernel)
    return runInKernel({OfLauncher->DeviceNumber, OfLauncher->Table}, Run,
                       Data);
  Run(Data);
  noteSchedulingPoint();
}

} // namespace

OMPXRAY_WRAPPER void GOMP_target_ext(int Device, Body *Kernel,
                                     std::size_t Count, void **Begins,
                                     std::size_t *Sizes, unsigned short *Kinds,
                                     unsigned Flags, void **Dependences,
                                     void **Arguments) {
  runInOrder({{.Of = Model::OpenMp,
               .Kind = Operation::Launch,
               .Caller = OMPXRAY_CALLER,
               .Device = Device,
               .Arrays = {Count, Begins, Sizes, Kinds},
               .Kernel = Kernel,
               .Shape = {.Teams = std::max(teamsIn(Arguments), 0)}},
              Flags,
              Arguments},
             Dependences);
}

OMPXRAY_WRAPPER void GOMP_target_update_ext(int Device, std::size_t Count,
                                            void **Begins, std::size_t *Sizes,
                                            unsigned short *Kinds,
                                            unsigned Flags,
                                            void **Dependences) {
  runInOrder({{Model::OpenMp,
               Operation::Update,
               OMPXRAY_CALLER,
               Device,
               {Count, Begins, Sizes, Kinds}},
              Flags},
             Dependences);
}

OMPXRAY_WRAPPER void
GOMP_target_enter_exit_data(int Device, std::size_t Count, void **Begins,
                            std::size_t *Sizes, unsigned short *Kinds,
                            unsigned Flags, void **Dependences) {
  runInOrder({{Model::OpenMp,
               Flags & ExitsData ? Operation::Exit : Operation::Enter,
               OMPXRAY_CALLER,
               Device,
               {Count, Begins, Sizes, Kinds}},
              Flags},
             Dependences);
}

OMPXRAY_WRAPPER void GOMP_target_data_ext(int Device, std::size_t Count,
                                          void **Begins, std::size_t *Sizes,
                                          unsigned short *Kinds) {
  static constinit Original<MapFunction> Real{"GOMP_target_data_ext"};
  runConstruct(
      {.Of = Model::OpenMp,
       .Kind = Operation::Enter,
       .Caller = OMPXRAY_CALLER,
       .Device = Device,
       .Arrays = {Count, Begins, Sizes, Kinds},
       .IsRegion = true},
      [=](const MapArrays &) { Real(Device, Count, Begins, Sizes, Kinds); });
}

OMPXRAY_WRAPPER void GOMP_target_end_data() {
  static constinit Original<void()> Real{"GOMP_target_end_data"};
  endRegion(Model::OpenMp, OMPXRAY_CALLER, [] { Real(); });
}

/// Only code from before GCC 6 calls it, with items of another form.
OMPXRAY_WRAPPER void GOMP_target(int Device, Body *Kernel, const void *Unused,
                                 std::size_t Count, void **Begins,
                                 std::size_t *Sizes, unsigned char *Kinds) {
  static constinit RealFunction<decltype(GOMP_target)> Real{"GOMP_target"};
  runGuarded([] {
    state().SawOffloadCode = true;
    state().Report.countUncheckedLaunch();
    state().stopTracking({SkipReason::OldGcc});
  });
  Real(Device, Kernel, Unused, Count, Begins, Sizes, Kinds);
}

OMPXRAY_WRAPPER void GOMP_offload_register_ver(unsigned Version,
                                               const void *HostTable, int Type,
                                               const void *Image) {
  static constinit Original<decltype(GOMP_offload_register_ver)> Real{
      "GOMP_offload_register_ver"};
  restoreLibgomp("GOMP_offload_register_ver");
  if (Type == NvidiaType)
    runGuarded([=] {
      offerPlugin();
      noteGpuImage();
      addImage(HostTable, Image);
    });
  Real(Version, HostTable, Type, Image);
}

/// A link that takes the registration from us alone must find this too.
OMPXRAY_WRAPPER void GOMP_offload_unregister_ver(unsigned Version,
                                                 const void *HostTable,
                                                 int Type, const void *Image) {
  static constinit Original<decltype(GOMP_offload_unregister_ver)> Real{
      "GOMP_offload_unregister_ver"};
  Real(Version, HostTable, Type, Image);
}

// The calls that may wait for a thread's target tasks, or hand them to a task
// of the host, which we do not follow. These take their original from the next
// library, since libomp has them too.

OMPXRAY_WRAPPER void GOMP_taskwait_depend(void **Dependences) {
  static constinit RealFunction<void(void **)> Real{"GOMP_taskwait_depend"};
  // Inside a parallel region, the thread may run other tasks meanwhile.
  if (hasDeferredWork() && isInParallelRegion())
    noteSchedulingPoint();
  else if (hasDeferredWork())
    runGuarded(
        [=] { noteWait(Model::OpenMp, orderingOfTarget(0U, Dependences)); });
  Real(Dependences);
}

#define OMPXRAY_WAIT(Name)                                                     \
  extern "C" [[gnu::used]] void *ompxrayResolve_##Name() {                     \
    static constinit NextSymbol<void()> Real(#Name);                           \
    if (!Real.get())                                                           \
      abortForMissingRuntime(#Name);                                           \
    noteSchedulingPoint();                                                     \
    return reinterpret_cast<void *>(Real.get());                               \
  }                                                                            \
  OMPXRAY_FORWARDER(Name, ompxrayResolve_##Name);

#define OMPXRAY_PARALLEL(Name)                                                 \
  OMPXRAY_WRAPPER void Name(Body *Run, void *Data, Address A, Address B,       \
                            Address C, Address D, Address E, Address F) {      \
    static constinit RealFunction<decltype(Name)> Real{#Name};                 \
    ParallelRegion Region{Run, Data, RunningKernel};                           \
    Real(runParallelRegion, &Region, A, B, C, D, E, F);                        \
  }
#include "frontends/libgomp/EntryPoints.def"
