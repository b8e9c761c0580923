#include "frontends/libgomp/Tasks.h"

#include "checks/access/Modules.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "runtime/State.h"

namespace ompxray::gomp {
namespace {

/// The creator of all work in OpenACC's queues, which all threads share.
constinit char QueueOwner = 0;

constinit std::atomic<bool> HasQueuedWork = false, HasDeferredTargets = false;
/// Odd numbers, so that no task is an object's address.
constinit std::atomic<Address> LatestTask = 1;
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local const void *RunningTask = nullptr;

[[gnu::tls_model("initial-exec")]] constinit thread_local const void *Creator =
    nullptr;

/// libgomp does not tell of the host's tasks. But a thread keeps to one task
/// from one scheduling point to the next, so each such stretch counts as a
/// creator, which waits for all its children at its end.
const void *creatorFor(Model Of) {
  if (Of == Model::OpenAcc)
    return &QueueOwner;
  return Creator ? Creator : Creator = pointerTo(LatestTask += 2);
}

const void *taskOfThisThread() {
  return RunningTask
             ? RunningTask
             : creatorFor(HasQueuedWork ? Model::OpenAcc : Model::OpenMp);
}

bool isFollowed(Model Of) {
  return Of == Model::OpenAcc ? HasQueuedWork : HasDeferredTargets;
}

const void *spawn(const void *Parent, TaskSpawn::Type Kind,
                  std::span<const Dependence> Dependences,
                  std::shared_ptr<const void> Unawaited = nullptr) {
  const void *Task = pointerTo(LatestTask += 2);
  publish(TaskSpawn{Parent, Task, Kind, false, std::move(Unawaited)});
  if (!Dependences.empty())
    publish(TaskDependences{Task, Dependences});
  return Task;
}

/// Each device has its own queues. No variable has such an address.
Address addressOfQueue(int Queue) {
  const Address Device = deviceFor(Model::OpenAcc, DefaultDevice).value_or(0);
  return ~Address{0} << 48 | Device << 32 | static_cast<std::uint32_t>(Queue);
}

} // namespace

Ordering orderingOf(int Queue, std::span<const int> Awaited) {
  Ordering Order{Queue != Synchronous};
  if (Order.IsDeferred)
    Order.Dependences.push_back({addressOfQueue(Queue), Dependence::Type::Out});
  // This also orders that queue's later work, which can only hide a race.
  for (const int Other : Awaited)
    Order.Dependences.push_back({addressOfQueue(Other), Dependence::Type::In});
  return Order;
}

// The short form has the numbers of all and of out, and then the addresses. The
// long one has 0, and the numbers of all, of out, of mutexinoutset and of in;
// the rest are depend objects, each an address and a type.
Ordering orderingOfTarget(unsigned Flags, void *const *Dependences) {
  Ordering Order{(Flags & NoWait) != 0};
  if (!Dependences)
    return Order;
  const auto At = [Dependences](std::size_t Index) {
    return addressOf(Dependences[Index]);
  };
  const bool IsLong = !At(0);
  const std::size_t Count = At(IsLong), Out = IsLong ? At(2) + At(3) : At(1),
                    Plain = IsLong ? Out + At(4) : Count;
  for (std::size_t Index = 0; Index < Count; ++Index) {
    Address On = At((IsLong ? 5 : 2) + Index);
    bool Excludes = Index < Out;
    if (Index >= Plain) {
      constexpr Address In = 1;
      Excludes = pointerTo<const Address>(On)[1] != In;
      On = *pointerTo<const Address>(On);
    }
    Order.Dependences.push_back({On, !On        ? Dependence::Type::AllMemory
                                     : Excludes ? Dependence::Type::Out
                                                : Dependence::Type::In});
  }
  return Order;
}

void ConstructTask::create(Model Of, const Ordering &Order,
                           const MapArrays &Arrays, bool RunsLater) {
  if (!Order.IsDeferred)
    return noteWait(Of, Order);
  (Of == Model::OpenAcc ? HasQueuedWork : HasDeferredTargets) = true;
  TaskOfOtherRuntime = taskOfThisThread;
  const Address Begins = addressOf(static_cast<const void *>(Arrays.Begins));
  if (access::keepsState() && Begins) {
    std::vector<AddressRange> Results = sectionsCopiedBack(Arrays);
    std::erase_if(Results, [this](AddressRange Section) {
      return std::ranges::count(Unordered, Section.Begin);
    });
    publish(TaskMaps{Begins, std::move(Results), creatorFor(Of)});
  }
  const auto Token = std::make_shared<char>();
  Unawaited = Token;
  StagesUploads = Of == Model::OpenAcc;
  Task = spawn(creatorFor(Of), TaskSpawn::Type::DeferredTarget,
               Order.Dependences, Token);
  registerThisThread();
  if (Begins)
    publish(TaskCreate{{Begins, RunsLater ? Arrays.Count * sizeof(Address) : 1},
                       Unawaited});
}

void ConstructTask::begin() { RunningTask = Task; }

void ConstructTask::end(const OpenConstruct &Open) {
  if (!Task)
    return;
  RunningTask = nullptr;
  std::vector<MapItem> Copied = Open.copiedItems();
  // CUDA and HIP take a copy of pageable memory before an upload's call
  // returns, and much OpenACC code counts on that.
  if (StagesUploads)
    std::erase_if(Copied, [this](const MapItem &Item) {
      return !Item.CopiesBack ||
             std::ranges::count(Unordered, Item.Section.Begin);
    });
  if (!Copied.empty())
    publish(TaskRanEarly{Open.construct(), Copied, Unawaited});
  publish(TaskSynchronization{Task, TaskSynchronization::Type::End});
}

UnorderedWork::UnorderedWork() { RunningTask = &LatestTask; }
UnorderedWork::~UnorderedWork() { RunningTask = nullptr; }

bool hasDeferredWork() { return HasQueuedWork || HasDeferredTargets; }

void noteWait(Model Of, const Ordering &Order) {
  if (!isFollowed(Of) || Order.Dependences.empty())
    return;
  publish(WaitBegin{});
  const void *Task = spawn(creatorFor(Of),
                           Order.IsDeferred ? TaskSpawn::Type::DeferredTarget
                                            : TaskSpawn::Type::Wait,
                           Order.Dependences);
  publish(TaskSynchronization{Task, TaskSynchronization::Type::End});
}

void noteWaitForAll(Model Of) {
  if (!isFollowed(Of))
    return;
  publish(WaitBegin{});
  publish(TaskSynchronization{creatorFor(Of),
                              TaskSynchronization::Type::AllChildren});
  if (Of == Model::OpenMp)
    Creator = nullptr;
}

void noteWaitForAll(int Queue) {
  if (Queue == Synchronous)
    return noteWaitForAll(Model::OpenAcc);
  Ordering Order = orderingOf(Queue, {});
  Order.Dependences.push_back({0, Dependence::Type::AllMemory});
  noteWait(Model::OpenAcc, Order);
}

} // namespace ompxray::gomp
