#include "Regions.h"

#include "Loops.h"
#include "Tasks.h"
#include "Waiting.h"

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <optional>
#include <utility>

extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char
    CalleesSeeShape asm("__ompxray_callees_see_shape");

namespace ompxray::cpu {

constinit thread_local Thread *Current = nullptr;

namespace {

using layout::RaceStep;

template <std::size_t> using WordFor = void *;

/// A function ignores the arguments that it has no parameters for, so a few
/// lengths serve all.
template <std::size_t... Index>
void callWith(void *Function, std::int32_t Number, void *const *Arguments,
              std::index_sequence<Index...>) {
  GlobalThread Global = 0;
  reinterpret_cast<void (*)(GlobalThread *, std::int32_t *, WordFor<Index>...)>(
      Function)(&Global, &Number, Arguments[Index]...);
}

struct Caller {
  std::size_t Length;
  void (*Call)(void *, std::int32_t, void *const *);
};

template <std::size_t... Length>
constexpr std::array Callers{Caller{
    Length, [](void *Function, std::int32_t Number, void *const *Arguments) {
      callWith(Function, Number, Arguments, std::make_index_sequence<Length>());
    }}...};

const Caller &callerFor(std::size_t Count) {
  for (const Caller &Each : Callers<4, 10, 20, 48, 200, 800>)
    if (Count <= Each.Length)
      return Each;
  giveUp("cannot start a region that uses more than 800 variables");
}

bool ignoresShape(std::uint32_t Hints) {
  return (Hints & layout::IgnoresShape) &&
         !((Hints & layout::CallsOtherFiles) && &CalleesSeeShape);
}

std::uint64_t newIdentity(std::uint64_t Count) {
  static constinit std::atomic<std::uint64_t> Used = 0;
  return Used.fetch_add(Count, std::memory_order_relaxed) + 1;
}

layout::CpuLaunch *currentLaunch() {
  return ompxray_cpu_launch ? ompxray_cpu_launch() : nullptr;
}

/// Only a bare kernel has more than one dimension.
std::uint32_t productOf(const std::uint32_t (&Sizes)[3], bool IsBare) {
  return IsBare ? Sizes[0] * std::max(Sizes[1], 1U) * std::max(Sizes[2], 1U)
                : Sizes[0];
}

void limitThreads(Team &Of, std::uint32_t Limit) {
  if (Limit)
    Of.UsualThreads = Of.ThreadLimit = std::min(Limit, MaxThreads);
}

struct Initial {
  Initial(const Team &Model, std::uint32_t WantedThreads)
      : Own(Model), Self{.In = Outside, .WantedThreads = WantedThreads} {}

  Team Own;
  Region Outside{Own};
  Thread Self;
};

struct OfKernel {
  std::uint64_t Launch = 0;
  /// From the kernel's own code; or 0.
  std::uint32_t ThreadLimit = 0;
  std::optional<Initial> Value;
};
constinit thread_local OfKernel Kernel;

std::uint64_t dividedUp(std::uint64_t Whole, std::uint64_t Part) {
  return (Whole - 1) / Part + 1;
}

/// As libomptarget does for a GPU, where the construct leaves it open.
void chooseTeams(Team &Model, std::uint32_t Hints, std::uint64_t Trips,
                 bool HasAskedForThreads) {
  std::uint64_t Needed = Trips ? Trips : DefaultTeams;
  if (Trips && (Hints & layout::HasCombinedLoop)) {
    if (!HasAskedForThreads)
      Model.UsualThreads = std::clamp<std::uint64_t>(
          std::bit_ceil(dividedUp(Trips, DefaultTeams)), WarpSize,
          DefaultThreads);
    Needed = dividedUp(Trips, Model.UsualThreads);
  }
  Model.Count = std::min<std::uint64_t>(Needed, DefaultTeams);
}

Team modelTeam(Thread &Parent, std::uint32_t Hints) {
  constexpr std::uint32_t TeamsForEachCore = 4;
  Team Model{.Launch = Parent.team().Launch,
             .IsBare = (Hints & layout::IsBare) != 0};
  const layout::CpuLaunch Asked =
      Model.Launch ? *Model.Launch : layout::CpuLaunch{};
  const std::uint32_t OfClause = std::max(std::exchange(Parent.NextThreads, 0U),
                                          Kernel.ThreadLimit),
                      OfLaunch = productOf(Asked.Threads, Model.IsBare),
                      Teams = std::exchange(Parent.NextTeams, 0);
  limitThreads(Model, OfLaunch ? OfLaunch : OfClause);
  Model.Count = Asked.Teams[0] ? productOf(Asked.Teams, Model.IsBare) : Teams;
  if (!Model.Count)
    chooseTeams(Model, Hints, Asked.TripCount, OfLaunch || OfClause);
  if (ignoresShape(Hints))
    Model.Count = std::min(Model.Count, TeamsForEachCore * coreCount());
  Model.Identity = newIdentity(Model.Count);
  return Model;
}

struct TeamsConstruct : League {
  TeamsConstruct(const Team &Model, const Outlined &Code, std::uint64_t Parent)
      : League(Model.Count, runTeam), Model(Model), Code(Code), Parent(Parent) {
  }

  static void runTeam(League &All, std::uint32_t Number) {
    const auto &Construct = static_cast<TeamsConstruct &>(All);
    Initial New(Construct.Model, 0);
    New.Own.Number = Number;
    New.Own.Identity += Number;
    New.Own.Of = &All;
    Current = &New.Self;
    if (Construct.Parent)
      New.Self.Strand =
          ompxray_race_step(RaceStep::TeamBegin, Construct.Parent, Number);
    if (New.Own.IsBare)
      runParallel(New.Self, 0, Construct.Code);
    else
      Construct.Code(0);
    finishTasksOf(New.Self);
    New.Own.noteProgress();
    raceStep(New.Self, RaceStep::RegionEnd);
    Current = nullptr;
  }

  const Team &Model;
  const Outlined &Code;
  const std::uint64_t Parent;
};

void runTeams(std::uint32_t Hints, const Outlined &Body) {
  Thread *Outer = Current;
  Thread &Parent = self();
  const Team Model = modelTeam(Parent, Hints);
  const std::uint64_t Strand = raceStep(Parent, RaceStep::Fork);
  TeamsConstruct(Model, Body, Strand).runAll();
  if (Strand)
    ompxray_race_step(RaceStep::Join, Strand, 0);
  Current = Outer;
}

/// What a GPU gives Parent's next region.
std::uint32_t takeThreadCount(Thread &Parent) {
  const std::uint32_t OfClause = std::exchange(Parent.NextThreads, 0);
  const std::uint32_t Asked = OfClause ? OfClause : Parent.WantedThreads;
  return Asked ? std::min(Asked, Parent.team().ThreadLimit)
               : Parent.team().UsualThreads;
}

/// From the start of a parallel region to its end.
class ParallelConstruct {
public:
  /// Size may be less than what a GPU would give it.
  ParallelConstruct(Thread &Parent, std::uint32_t Size, bool MayHaveSeveral)
      : Own{Parent.team(), &Parent, Size, Parent.In.Level + 1}, Outer(Current),
        Strand(raceStep(Parent, RaceStep::Fork, MayHaveSeveral)) {
    if (Own.Level == 1)
      Own.Own.Active = &Own;
  }
  ParallelConstruct(const ParallelConstruct &) = delete;

  ~ParallelConstruct() {
    if (Own.Level == 1)
      Own.Own.Active = nullptr;
    forgetLoops(Own);
    if (Own.Warps)
      std::free(Own.Warps);
    if (Strand)
      ompxray_race_step(RaceStep::Join, Strand, 0);
    Current = Outer;
  }

  void begin(Thread &New) const {
    Current = &New;
    New.WantedThreads = Own.Parent->WantedThreads;
    if (Strand)
      New.Strand = ompxray_race_step(RaceStep::ThreadBegin, Strand, New.Number);
  }

  static void end(Thread &Old) {
    finishTasksOf(Old);
    if (Old.Strand)
      ompxray_race_step(RaceStep::RegionEnd, 0, 0);
    leaveBarriers(Old);
  }

  Region Own;
  const Outlined *Body = nullptr;

private:
  Thread *const Outer;
  const std::uint64_t Strand;
};

/// A region whose if clause is false. The compiler calls its body.
struct SerializedRegion : Thread {
  explicit SerializedRegion(ParallelConstruct &Construct)
      : Thread{Construct.Own}, Construct(Construct) {}

  ParallelConstruct &Construct;
};

} // namespace

std::size_t Outlined::roomFor(std::size_t Count) {
  return callerFor(Count).Length;
}

Outlined::Outlined(void *Function, void *const *Arguments, std::size_t Count)
    : Call(callerFor(Count).Call), Function(Function), Arguments(Arguments) {}

void restartKernelsThread(std::uint32_t ThreadLimit) {
  Team Model{.Identity = newIdentity(1), .Launch = currentLaunch()};
  limitThreads(Model, Kernel.ThreadLimit = ThreadLimit);
  if (Model.Launch) {
    Kernel.Launch = Model.Launch->Number;
    limitThreads(Model, Model.Launch->Threads[0]);
  }
  Kernel.Value.emplace(Model, 0);
}

Thread &kernelsThread() {
  if (const layout::CpuLaunch *Launch = currentLaunch();
      !Kernel.Value || Launch != Kernel.Value->Own.Launch ||
      (Launch && Launch->Number != Kernel.Launch))
    restartKernelsThread(0);
  return Kernel.Value->Self; // NOLINT(bugprone-unchecked-optional-access)
}

void runParallel(Thread &Parent, std::uint32_t Hints, const Outlined &Body,
                 void **FlangArguments) {
  const std::uint32_t Asked = takeThreadCount(Parent);
  const std::uint32_t Size = Parent.In.Level || ignoresShape(Hints) ? 1 : Asked;
  ParallelConstruct Construct(Parent, Size, Asked > 1);
  Construct.Body = &Body;
  Construct.Own.FlangArguments = FlangArguments;
  Fibers Threads(
      Size,
      [](void *Data, std::uint32_t Number) {
        auto &Of = *static_cast<ParallelConstruct *>(Data);
        Thread Self{Of.Own, Number};
        Of.begin(Self);
        (*Of.Body)(static_cast<std::int32_t>(Number));
        ParallelConstruct::end(Self);
      },
      &Construct);
  Construct.Own.Threads = &Threads;
  Threads.runAll();
}

#define OMPXRAY_TAKE_BODY                                                      \
  auto **Arguments = static_cast<void **>(                                     \
      __builtin_alloca(Outlined::roomFor(Count) * sizeof(void *)));            \
  va_list List;                                                                \
  va_start(List, Function);                                                    \
  for (std::int32_t Index = 0; Index < Count; ++Index)                         \
    Arguments[Index] = va_arg(List, void *);                                   \
  va_end(List);                                                                \
  const Outlined Body(Function, Arguments, Count)

OMPXRAY_ENTRY(void, __kmpc_fork_teams, const Ident *Where, std::int32_t Count,
              void *Function, ...) {
  OMPXRAY_TAKE_BODY;
  runTeams(Where->Hints, Body);
}

OMPXRAY_ENTRY(void, __kmpc_fork_call, const Ident *Where, std::int32_t Count,
              void *Function, ...) {
  OMPXRAY_TAKE_BODY;
  runParallel(self(), Where->Hints, Body);
}

OMPXRAY_ENTRY(void, __kmpc_serialized_parallel, const Ident *, GlobalThread) {
  Thread &Parent = self();
  Parent.NextThreads = 0;
  auto *Construct = new (allocateOrGiveUp(sizeof(ParallelConstruct)))
      ParallelConstruct(Parent, 1, false);
  Construct->begin(*new (allocateOrGiveUp(sizeof(SerializedRegion)))
                       SerializedRegion(*Construct));
}

OMPXRAY_ENTRY(void, __kmpc_end_serialized_parallel, const Ident *,
              GlobalThread) {
  auto *Ending = static_cast<SerializedRegion *>(Current);
  ParallelConstruct *Construct = &Ending->Construct;
  ParallelConstruct::end(*Ending);
  Construct->~ParallelConstruct();
  std::free(Construct);
  std::free(Ending);
}

OMPXRAY_ENTRY(void, __kmpc_push_num_teams, const Ident *, GlobalThread,
              std::int32_t Teams, std::int32_t Limit) {
  Thread &Self = self();
  Self.NextTeams = std::max(Teams, 0);
  Self.NextThreads = std::max(Limit, 0);
}

OMPXRAY_ENTRY(void, __kmpc_push_num_teams_51, const Ident *Where,
              GlobalThread Global, std::int32_t, std::int32_t MostTeams,
              std::int32_t Limit) {
  __kmpc_push_num_teams(Where, Global, MostTeams, Limit);
}

OMPXRAY_ENTRY(void, __kmpc_push_num_threads, const Ident *, GlobalThread,
              std::int32_t Threads) {
  self().NextThreads = std::max(Threads, 0);
}
OMPXRAY_ALIAS(__kmpc_push_num_threads_strict, __kmpc_push_num_threads);

OMPXRAY_ENTRY(void, __kmpc_push_proc_bind) {}

OMPXRAY_ENTRY(GlobalThread, __kmpc_global_thread_num) { return 0; }

} // namespace ompxray::cpu
