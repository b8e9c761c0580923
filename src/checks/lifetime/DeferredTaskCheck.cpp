// Follows nowait target tasks from their creation to their end, and finds
// storage that is freed or goes out of scope before its task runs.
#include "events/Dispatcher.h"
#include "model/HostHeap.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

struct DeferredTask {
  /// A heap object or a stack frame.
  struct Storage {
    AddressRange Range;
    std::optional<StackFrame> Frame;
    const Site *FreedAt = nullptr;
  };

  /// Of its TaskData.
  std::uint64_t Size = 0;
  std::vector<Storage> Uses;
};

class DeferredTaskCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onTaskCreate(const TaskCreate &Event) override {
    const AddressRange TaskData = Event.TaskData;
    if (!TheHostHeap.isOn())
      return;
    std::vector<DeferredTask::Storage> Uses = storageIn(TaskData);
    const auto All = Tasks.lock();
    drop(*All, TaskData);
    (*All)[TaskData.Begin] = {TaskData.Size, std::move(Uses)};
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

  Guarded<TaskMap> Tasks;
  /// Zero spares every blocking construct the lock.
  std::atomic<std::size_t> Count = 0;
};

} // namespace

std::unique_ptr<Subscriber> makeDeferredTaskCheck(CheckContext &Ctx) {
  return makeSubscriber<DeferredTaskCheck>(Ctx);
}

} // namespace ompxray
