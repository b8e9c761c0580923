// Follows nowait target tasks from their creation to their end. It finds
// storage that is freed or goes out of scope before its task runs, and host
// reads of a result that has yet to arrive.
#include "events/Dispatcher.h"
#include "model/HostHeap.h"
#include "model/HostTraps.h"
#include "symbols/CallStack.h"
#include <thread>

namespace ompxray {
namespace {

struct DeferredTask {
  /// A heap object or a stack frame.
  struct Storage {
    AddressRange Range;
    std::optional<StackFrame> Frame;
    const Site *FreedAt = nullptr;
  };
  struct EarlyRead {
    Address Begin, Code;
    std::vector<std::byte> Value;
  };

  ~DeferredTask() { untrap(); }
  void untrap() {
    for (const AddressRange Section : std::exchange(Awaited, {}))
      traps::await(Section, -1);
  }

  /// Of its TaskData; 1 until that is known.
  std::uint64_t Size = 1;
  std::vector<Storage> Uses;
  /// The rest is known only in rebuilt code. Reads of Awaited are trapped.
  const void *Creator = nullptr;
  /// Set for the task of a routine, which is known by the address that it
  /// copies to.
  const Site *Routine = nullptr;
  std::vector<AddressRange> Awaited;
  std::vector<EarlyRead> Reads;
  unsigned TrapsSprung = 0;
};

class DeferredTaskCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onTaskMaps(const TaskMaps &Event) override {
    const auto All = Tasks.lock();
    drop(*All, {Event.MapArrays, 1});
    DeferredTask &New = (*All)[Event.MapArrays];
    New.Creator = Event.Creator;
    New.Awaited.assign(Event.CopiesBack.begin(), Event.CopiesBack.end());
    for (const AddressRange Section : New.Awaited)
      traps::await(Section, 1);
    Count = All->size();
  }

  void onAsyncCopyBack(const AsyncCopyBack &Event) override {
    if (!Event.Host.Size)
      return;
    onTaskMaps({Event.Host.Begin, {&Event.Host, 1}, Event.Creator});
    const auto All = Tasks.lock();
    (*All)[Event.Host.Begin].Routine = &Event.Where;
    (*All)[Event.Host.Begin].Size = Event.Host.Size;
  }

  // A routine's task copies outside any construct, one row at a time.
  void onCopyFromDevice(const CopyFromDevice &Event) override {
    if (!Count || Event.At)
      return;
    ThreadLocal<std::optional<CopyBack>>::get() = Event.Copy;
    letCreatorRunAhead(Event.Copy.Destination, nullptr);
  }

  void onCopyEnd(const CopyEnd &) override {
    auto *Open = ThreadLocal<std::optional<CopyBack>>::peek();
    const auto Copy = Open ? std::exchange(*Open, std::nullopt) : std::nullopt;
    if (!Copy)
      return;
    const Site *Routine = nullptr;
    std::vector<DeferredTask::EarlyRead> Reads;
    {
      const auto All = Tasks.lock();
      const auto Found = firstFrom(*All, Copy->Destination);
      if (Found == All->end() || Found->first > Copy->Destination ||
          !Found->second.Routine)
        return;
      Routine = Found->second.Routine;
      Reads = Found->second.Reads;
      if (Copy->Destination + Copy->Target.Size >=
          Found->first + Found->second.Size)
        All->erase(Found);
      Count = All->size();
    }
    for (const DeferredTask::EarlyRead &Read : Reads)
      checkEarlyRead(Read, *Copy, *Routine);
  }

  void onTaskCreate(const TaskCreate &Event) override {
    const AddressRange TaskData = Event.TaskData;
    if (!TheHostHeap.isOn())
      return;
    std::vector<DeferredTask::Storage> Uses = storageIn(TaskData);
    const auto All = Tasks.lock();
    const auto Announced = std::find_if(
        All->lower_bound(TaskData.Begin), All->lower_bound(TaskData.end()),
        [](const auto &Entry) { return Entry.second.Size == 1; });
    auto Node = Announced != All->lower_bound(TaskData.end())
                    ? All->extract(Announced)
                    : TaskMap::node_type();
    drop(*All, TaskData);
    if (Node)
      Node.key() = TaskData.Begin;
    All->insert(std::move(Node));
    DeferredTask &New = (*All)[TaskData.Begin];
    New.Size = TaskData.Size;
    New.Uses = std::move(Uses);
    Count = All->size();
  }

  void onHostFree(const HostFree &Event) override {
    const auto IsUser = [&Event](const auto &Entry) {
      return std::ranges::count(Entry.second.Uses, Event.Freed,
                                &DeferredTask::Storage::Range) != 0;
    };
    if (!Count || Event.IsChildsCleanup ||
        std::ranges::none_of(*Tasks.lock(), IsUser))
      return;
    const Site &Where = Ctx.siteOf(Event.Caller);
    forEachStorage([&](DeferredTask::Storage &Used) {
      if (Used.Range == Event.Freed && !Used.FreedAt)
        Used.FreedAt = &Where;
    });
  }

  void onThreadEnd(const ThreadEnd &Event) override {
    forEachStorage([&](DeferredTask::Storage &Used) {
      if (Used.Frame && Event.Stack.contains(Used.Range.Begin))
        Used.Frame->Range = {};
    });
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    Construct &C = Event.C;
    if (Count)
      letCreatorRunAhead(C.MapArrays, C.L.Where);
    std::vector<DeferredTask::Storage> Dead;
    withTaskOf(C, [&Dead](DeferredTask &Task) {
      for (const DeferredTask::Storage &Used : std::exchange(Task.Uses, {}))
        if (Used.FreedAt || (Used.Frame && Used.Frame->hasReturned({}, 0)))
          Dead.push_back(Used);
    });
    const Site &Where = *C.L.Where;
    for (const DeferredTask::Storage &Used : Dead)
      for (const MapItem &Item : C.Items)
        if (Item.Section.Size && !Item.IsCompilerAdded &&
            (Where.Kind != Operation::Exit || Item.CopiesBack) &&
            Used.Range.contains(Item.Section.Begin)) {
          Events->publish(TaskDataGone{C});
          Ctx.report({FindingKind::HostFreedWhileMapped, Severity::Error,
                      TaskOutlivedStorage{{Where, C.L.DeviceNumber, Item},
                                          Used.FreedAt},
                      hashOfCallers(Where)});
        }
  }

  void onHostLoad(const HostLoad &Load) override {
    // The two limits bound what a program pays for reading a kernel's input
    // while it runs.
    constexpr unsigned MaxReads = 1024;
    constexpr std::uint64_t MaxBytesPerRead = 4096;
    if (!Load.IsAwaited)
      return;
    const auto All = Tasks.lock();
    for (auto &[Begin, Task] : *All) {
      bool SharesLine = false;
      for (const AddressRange Section : Task.Awaited) {
        SharesLine |= linesOf(Section).overlaps(Load.Bytes);
        const AddressRange Part = Section.intersection(Load.Bytes);
        const auto *First = pointerTo<const std::byte>(Part.Begin);
        if (Part.Size && Load.Task && Load.Task == Task.Creator)
          Task.Reads.push_back(
              {Part.Begin,
               Load.Code,
               {First, First + std::min(Part.Size, MaxBytesPerRead)}});
      }
      if (SharesLine && ++Task.TrapsSprung == MaxReads)
        Task.untrap();
    }
  }

  void onWait(const Wait &Event) override {
    std::vector<DeferredTask::EarlyRead> Reads;
    withTaskOf(Event.C, [&Reads](DeferredTask &Task) { Reads = Task.Reads; });
    for (const CopyBack &Copy : Event.Copies)
      for (const DeferredTask::EarlyRead &Read : Reads)
        checkEarlyRead(Read, Copy, *Event.C.L.Where);
  }

  void onDirectiveEnd(const DirectiveEnd &Event) override {
    if (!Count)
      return;
    const auto All = Tasks.lock();
    drop(*All, {Event.C.MapArrays, 1});
    Count = All->size();
  }

private:
  /// By the address of their TaskData.
  using TaskMap = std::map<Address, DeferredTask>;

  static TaskMap::iterator firstFrom(TaskMap &All, Address Inside) {
    const auto Above = All.upper_bound(Inside);
    return Above != All.begin() && Inside - std::prev(Above)->first <
                                       std::prev(Above)->second.Size
               ? std::prev(Above)
               : Above;
  }

  /// Also for a task that never reached a device, whose memory is now
  /// another's.
  static void drop(TaskMap &All, AddressRange TaskData) {
    All.erase(firstFrom(All, TaskData.Begin), All.lower_bound(TaskData.end()));
  }

  /// Calls Visit under the lock, if the construct was deferred.
  void withTaskOf(const Construct &C, auto Visit) {
    if (!Count)
      return;
    const auto All = Tasks.lock();
    if (const auto Found = firstFrom(*All, C.MapArrays);
        Found != All->end() && Found->first <= C.MapArrays)
      Visit(Found->second);
  }

  /// A read that comes too early shows only if it beats the copy. So the first
  /// tasks of each place start late, as they legally may. Where is null for a
  /// routine's task.
  /// Guess: the creator reaches such a read within 20 ms; a later one may be
  /// missed.
  void letCreatorRunAhead(Address InTask, const Site *Where) {
    constexpr unsigned DelayedTasks = 2, MaxMilliseconds = 20;
    for (unsigned Waited = 0; Waited < MaxMilliseconds; ++Waited) {
      {
        const auto All = Tasks.lock();
        const auto Found = firstFrom(*All, InTask);
        if (Found == All->end() || Found->first > InTask ||
            Found->second.Awaited.empty() || !Found->second.Reads.empty())
          return;
        if (!Waited &&
            Delays[Where ? Where : Found->second.Routine]++ >= DelayedTasks)
          return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void forEachStorage(auto Visit) {
    const auto All = Tasks.lock();
    for (auto &[Begin, Task] : *All)
      std::ranges::for_each(Task.Uses, Visit);
  }

  /// Only the compiler knows the layout of a task, so every word is tried. A
  /// stray match costs nothing: only the construct's real items are checked.
  static std::vector<DeferredTask::Storage> storageIn(AddressRange TaskData) {
    std::vector<DeferredTask::Storage> Uses;
    for (const Address Word :
         std::span(pointerTo<const Address>(TaskData.Begin),
                   TaskData.Size / sizeof(Address))) {
      if (std::ranges::any_of(Uses, [Word](const auto &Used) {
            return Used.Range.contains(Word);
          }))
        continue;
      if (thisThreadsStack().contains(Word)) {
        if (const auto Frame = frameHolding(Word))
          Uses.push_back({Frame->Range, Frame});
      } else if (const auto Object = TheHostHeap.startingAt(Word)) {
        TheHostHeap.watch(Word);
        Uses.push_back({Object->Range});
      }
    }
    return Uses;
  }

  /// The read was wrong if the copy has changed the value.
  void checkEarlyRead(const DeferredTask::EarlyRead &Read, const CopyBack &Copy,
                      const Site &Where) {
    const auto [Begin, Size] =
        AddressRange{Copy.Destination, Copy.Target.Size}.intersection(
            {Read.Begin, Read.Value.size()});
    if (!Size)
      return;
    const auto Value = std::span(Read.Value).subspan(Begin - Read.Begin, Size);
    const Address Code = Read.Code;
    const std::size_t Same = std::mismatch(Value.begin(), Value.end(),
                                           pointerTo<const std::byte>(Begin))
                                 .first -
                             Value.begin();
    const auto Mapping =
        Same == Value.size()
            ? std::nullopt
            : Ctx.copyOf(&DeviceTables::findHolder, Copy.Target.Begin);
    const AddressRange Bytes =
        Value.size() <= 16
            ? AddressRange{Begin, Value.size()}
            : AddressRange{Begin + Same / WordSize * WordSize, WordSize};
    if (Mapping)
      Ctx.report({FindingKind::StaleHostRead, Severity::Warning,
                  EarlyHostRead{{Bytes, Code, *Mapping, &Where}}});
  }

  Guarded<TaskMap> Tasks;
  /// Under the lock of Tasks.
  std::map<const Site *, std::uint64_t> Delays;
  /// Zero spares every blocking construct the lock.
  std::atomic<std::size_t> Count = 0;
};

} // namespace

std::unique_ptr<Subscriber> makeDeferredTaskCheck(CheckContext &Ctx) {
  return makeSubscriber<DeferredTaskCheck>(Ctx);
}

} // namespace ompxray
