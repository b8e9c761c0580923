#include "Tasks.h"

#include "Loops.h"
#include "Waiting.h"

#include <cstring>
#include <new>
#include <span>
#include <utility>

namespace ompxray::cpu {
namespace {

/// libomp's kmp_task_t, which the task's private variables follow.
struct TaskCode {
  using Routine = std::int32_t(GlobalThread, TaskCode *);

  void *Shareds;
  Routine *Run;
  std::int32_t Part;
  Routine *Destroy;
};

/// libomp's kmp_depend_info.
struct Dependence {
  static constexpr std::uint8_t In = 1, AllMemory = 0x80;

  bool excludes(const Dependence &Other) const {
    return ((Flags | Other.Flags) & AllMemory) ||
           (On == Other.On && (Flags != In || Other.Flags != In));
  }

  std::uintptr_t On, Size;
  std::uint8_t Flags;
};

} // namespace

/// It lies in front of the compiler's part.
struct alignas(64) Task {
  static constexpr std::uint32_t IsFinal = 0x2, HasDestructors = 0x8;

  static Task &of(TaskCode *Code) { return reinterpret_cast<Task *>(Code)[-1]; }
  TaskCode *code() { return reinterpret_cast<TaskCode *>(this + 1); }
  bool isChildOf(const Thread &Self) const {
    return Creator == &Self && Parent == Self.Running;
  }
  bool precedes(std::span<const Dependence> Later) const {
    return std::ranges::any_of(Dependences, [Later](const Dependence &Own) {
      return std::ranges::any_of(Later, [&Own](const Dependence &Other) {
        return Own.excludes(Other);
      });
    });
  }

  std::uint32_t Flags = 0, Groups = 0;
  std::size_t Size = 0;
  const Thread *Creator = nullptr;
  Task *Parent = nullptr, *Next = nullptr, *Interrupted = nullptr;
  /// Kept only if it is incomplete.
  std::span<Dependence> Dependences;
  bool HasStarted = false, HasRun = false;
  /// Any thread may clear it.
  std::atomic<bool> AwaitsEvent = false;
};

namespace {

Task &newTask(std::uint32_t Flags, std::size_t Size) {
  const Thread &Self = self();
  void *Block = nullptr;
  if (posix_memalign(&Block, alignof(Task), sizeof(Task) + Size) != 0)
    giveUp("has no memory left for a task");
  return *new (Block) Task{
      .Flags = Flags | (Self.Running ? Self.Running->Flags & Task::IsFinal : 0),
      .Groups = Self.TaskGroups,
      .Size = Size,
      .Creator = &Self,
      .Parent = Self.Running};
}

void beginTask(Thread &Self, Task &Next) {
  Next.HasStarted = true;
  Next.Interrupted = std::exchange(Self.Running, &Next);
}

void endTask(Thread &Self, Task &Done) {
  if (Done.Flags & Task::HasDestructors)
    Done.code()->Destroy(0, Done.code());
  Self.Running = Done.Interrupted;
  Done.HasRun = true;
}

void runTask(Thread &Self, Task &Next) {
  beginTask(Self, Next);
  Next.code()->Run(0, Next.code());
  endTask(Self, Next);
}

bool anyIncomplete(const Team &Of, auto Matches) {
  const Task *Each = Of.Incomplete;
  while (Each && !Matches(*Each))
    Each = Each->Next;
  return Each != nullptr;
}

/// Among the tasks that were created before Later.
bool hasPredecessor(const Team &Of, const Task &Later,
                    std::span<const Dependence> Dependences) {
  for (const Task *Each = Of.Incomplete; Each && Each != &Later;
       Each = Each->Next)
    if (Each->Creator == Later.Creator && Each->Parent == Later.Parent &&
        Each->precedes(Dependences))
      return true;
  return false;
}

/// Drops the tasks that have completed, and runs those that waited for them.
void advanceTasks(Thread &Self) {
  Team &Own = Self.team();
  for (Task **Link = &Own.Incomplete; *Link;) {
    Task &Each = **Link;
    if (Each.HasRun && !Each.AwaitsEvent) {
      *Link = Each.Next;
      std::free(Each.Dependences.data());
      std::free(&Each);
    } else if (!Each.HasStarted &&
               !hasPredecessor(Own, Each, Each.Dependences)) {
      runTask(Self, Each);
      Link = &Own.Incomplete;
    } else {
      Link = &Each.Next;
    }
  }
}

void waitForTasks(Thread &Self, auto Matches) {
  waitUntil(Self, [&] {
    advanceTasks(Self);
    return !anyIncomplete(Self.team(), Matches);
  });
}

void keepIfIncomplete(Team &Own, Task &Latest,
                      std::span<const Dependence> Dependences) {
  if (Latest.HasRun && !Latest.AwaitsEvent)
    return std::free(&Latest);
  Latest.Dependences = {
      static_cast<Dependence *>(allocateOrGiveUp(Dependences.size_bytes() + 1)),
      Dependences.size()};
  std::ranges::copy(Dependences, Latest.Dependences.begin());
  Task **Link = &Own.Incomplete;
  while (*Link)
    Link = &(*Link)->Next;
  *Link = &Latest;
}

void submit(Task &New, std::span<const Dependence> Dependences) {
  Thread &Self = self();
  if (!hasPredecessor(Self.team(), New, Dependences))
    runTask(Self, New);
  keepIfIncomplete(Self.team(), New, Dependences);
}

/// Where a taskloop's task has that part of its pattern.
template <class T> T *moved(T *Part, Task &Pattern, Task &Copy) {
  return reinterpret_cast<T *>(
      reinterpret_cast<char *>(&Copy) +
      (reinterpret_cast<char *>(Part) - reinterpret_cast<char *>(&Pattern)));
}

} // namespace

void waitForAllTasksOf(Thread &Self) {
  waitForTasks(Self, [&](const Task &Each) { return Each.Creator == &Self; });
}

OMPXRAY_ENTRY(TaskCode *, __kmpc_omp_task_alloc, const Ident *, GlobalThread,
              std::uint32_t Flags, std::size_t Size, std::size_t SharedSize,
              TaskCode::Routine *Run) {
  Size = (std::max(Size, sizeof(TaskCode)) + 15) / 16 * 16;
  TaskCode *Code = newTask(Flags, Size + SharedSize).code();
  *Code = {reinterpret_cast<char *>(Code) + Size, Run, 0, nullptr};
  return Code;
}

OMPXRAY_ENTRY(int, __kmpc_omp_task, const Ident *, GlobalThread,
              TaskCode *Code) {
  // An untied task submits itself again for each further part.
  if (Task::of(Code).HasStarted)
    Code->Run(0, Code);
  else
    submit(Task::of(Code), {});
  return 0;
}

// Compilers leave the second list of dependences empty.
OMPXRAY_ENTRY(int, __kmpc_omp_task_with_deps, const Ident *, GlobalThread,
              TaskCode *Code, std::uint32_t Count, const Dependence *First) {
  submit(Task::of(Code), {First, Count});
  return 0;
}

OMPXRAY_ENTRY(void, __kmpc_omp_wait_deps, const Ident *, GlobalThread,
              std::uint32_t Count, const Dependence *First) {
  Thread &Self = self();
  waitForTasks(Self, [&](const Task &Each) {
    return Each.isChildOf(Self) && Each.precedes({First, Count});
  });
}
OMPXRAY_ALIAS(__kmpc_omp_taskwait_deps_51, __kmpc_omp_wait_deps);

OMPXRAY_ENTRY(void, __kmpc_omp_task_begin_if0, const Ident *, GlobalThread,
              TaskCode *Code) {
  beginTask(self(), Task::of(Code));
}

OMPXRAY_ENTRY(void, __kmpc_omp_task_complete_if0, const Ident *, GlobalThread,
              TaskCode *Code) {
  Thread &Self = self();
  endTask(Self, Task::of(Code));
  keepIfIncomplete(Self.team(), Task::of(Code), {});
}

OMPXRAY_ENTRY(int, __kmpc_omp_taskwait) {
  Thread &Self = self();
  waitForTasks(Self, [&](const Task &Each) { return Each.isChildOf(Self); });
  return 0;
}

OMPXRAY_ENTRY(int, __kmpc_omp_taskyield) {
  poll(self(), 0);
  return 0;
}

OMPXRAY_ENTRY(void, __kmpc_taskgroup) { ++self().TaskGroups; }

OMPXRAY_ENTRY(void, __kmpc_end_taskgroup) {
  Thread &Self = self();
  waitForTasks(Self, [&](const Task &Each) {
    return Each.Creator == &Self && Each.Groups >= Self.TaskGroups;
  });
  --Self.TaskGroups;
}

OMPXRAY_ENTRY(Task *, __kmpc_task_allow_completion_event, const Ident *,
              GlobalThread, TaskCode *Code) {
  Task::of(Code).AwaitsEvent = true;
  return &Task::of(Code);
}

OMPXRAY_ENTRY(void, omp_fulfill_event, Task *Detached) {
  Detached->AwaitsEvent = false;
  advanceTasks(self());
}

OMPXRAY_ENTRY(int, omp_in_explicit_task) { return self().Running != nullptr; }
OMPXRAY_ENTRY(int, omp_in_final) {
  return self().Running && (self().Running->Flags & Task::IsFinal);
}

OMPXRAY_ENTRY(int, __kmpc_omp_reg_task_with_affinity) { return 0; }

/// Kind is 1 if Amount is a grainsize, and 2 if it is a number of tasks.
OMPXRAY_ENTRY(void, __kmpc_taskloop_5, const Ident *, GlobalThread,
              TaskCode *Code, int, std::uint64_t *Lower, std::uint64_t *Upper,
              std::int64_t Step, int, int Kind, std::uint64_t Amount,
              int IsStrict, void (*Duplicate)(TaskCode *, TaskCode *, int)) {
  Task &Pattern = Task::of(Code);
  const auto Span = static_cast<std::int64_t>(*Upper - *Lower);
  const std::uint64_t Trips =
      Span && (Span < 0) != (Step < 0) ? 0 : Span / Step + 1;
  Amount = std::clamp<std::uint64_t>(Amount, 1, std::max(Trips, 1UL));
  const std::uint64_t Chunk = Kind == 1 && IsStrict ? Amount : 0;
  std::uint64_t Tasks = Kind == 2 ? Amount : 1;
  if (Kind == 1)
    Tasks = (Trips + (Chunk ? Chunk - 1 : 0)) / Amount;
  for (std::uint64_t Index = 0; Trips && Index < Tasks; ++Index) {
    const Share Own = shareOf(Trips, Chunk, Index, Tasks);
    Task &Copy = newTask(Pattern.Flags, Pattern.Size);
    std::memcpy(Copy.code(), Code, Pattern.Size);
    Copy.code()->Shareds = moved(Code->Shareds, Pattern, Copy);
    *moved(Lower, Pattern, Copy) = *Lower + Own.First * Step;
    *moved(Upper, Pattern, Copy) =
        *Lower + (std::min(Own.First + Own.Length, Trips) - 1) * Step;
    if (Duplicate)
      Duplicate(Copy.code(), Code, Own.HasLast);
    submit(Copy, {});
  }
  if (Pattern.Flags & Task::HasDestructors)
    Code->Destroy(0, Code);
  std::free(&Pattern);
}

OMPXRAY_ENTRY(void, __kmpc_taskloop, const Ident *Where, GlobalThread Global,
              TaskCode *Code, int IsDeferred, std::uint64_t *Lower,
              std::uint64_t *Upper, std::int64_t Step, int HasNoGroup, int Kind,
              std::uint64_t Amount,
              void (*Duplicate)(TaskCode *, TaskCode *, int)) {
  __kmpc_taskloop_5(Where, Global, Code, IsDeferred, Lower, Upper, Step,
                    HasNoGroup, Kind, Amount, 0, Duplicate);
}

// A team's tasks never run at one time, so they all work on the original.
OMPXRAY_ENTRY(void *, __kmpc_taskred_init) { return nullptr; }
OMPXRAY_ENTRY(void *, __kmpc_taskred_modifier_init) { return nullptr; }
OMPXRAY_ENTRY(void, __kmpc_task_reduction_modifier_fini) {}
OMPXRAY_ENTRY(void *, __kmpc_task_reduction_get_th_data, GlobalThread, void *,
              void *Original) {
  return Original;
}

} // namespace ompxray::cpu
