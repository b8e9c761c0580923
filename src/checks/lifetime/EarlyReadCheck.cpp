// Finds the reads of a nowait task's result that its creator makes before it
// has waited for the task. Whether they come before the copy or after it makes
// no difference. Only rebuilt code has the events for this.
#include "checks/lifetime/AwaitedSections.h"
#include "events/Dispatcher.h"

#include <list>

namespace ompxray {
namespace {

/// Bytes of the host, as they were before a copy back.
struct OldValue {
  AddressRange range() const { return {Begin, Bytes.size()}; }

  Address Begin;
  std::vector<std::byte> Bytes;
};

OldValue valueAt(AddressRange Range) {
  const auto *First = pointerTo<const std::byte>(Range.Begin);
  return {Range.Begin, {First, First + Range.Size}};
}

struct EarlyRead {
  OldValue Seen;
  Address Code;
};

struct Result {
  AddressRange Host;
  Allocation Mapping;
  const Site *Where;
  /// Empty beyond the limits.
  std::optional<OldValue> Before;
  bool HasArrived = false;
};

/// Reads of Awaited are trapped.
struct CopyingTask {
  ~CopyingTask() { untrap(); }
  void untrap() {
    for (const AddressRange Section : std::exchange(Awaited, {}))
      Traps.remove(Section);
  }
  bool isOver() const {
    return HasEnded && (Unawaited.expired() || Awaited.empty() || !KeptBytes);
  }

  AwaitedSections &Traps;
  /// Its Construct::MapArrays, or 0 for the task of a routine.
  Address MapArrays = 0;
  const Site *Routine = nullptr;
  AddressRange OfRoutine;
  const void *Creator = nullptr;
  std::weak_ptr<const void> Unawaited;
  std::vector<AddressRange> Awaited;
  std::vector<Result> Results;
  /// Those whose result has yet to arrive.
  std::vector<EarlyRead> Reads;
  std::uint64_t KeptBytes = 0;
  unsigned TrapsSprung = 0;
  bool IsCreated = false, HasEnded = false;
};

/// The read was wrong if the copy has changed the value.
std::optional<EarlyHostRead> mistakeIn(const EarlyRead &Read,
                                       const Result &Arrived) {
  const auto [Begin, Size] = Arrived.Host.intersection(Read.Seen.range());
  if (!Size)
    return std::nullopt;
  const auto Value =
      std::span(Read.Seen.Bytes).subspan(Begin - Read.Seen.Begin, Size);
  const std::size_t Same = std::mismatch(Value.begin(), Value.end(),
                                         pointerTo<const std::byte>(Begin))
                               .first -
                           Value.begin();
  if (Same == Size)
    return std::nullopt;
  const AddressRange Bytes =
      Size <= 16 ? AddressRange{Begin, Size}
                 : AddressRange{Begin + Same / WordSize * WordSize, WordSize};
  return EarlyHostRead{{Bytes, Read.Code, Arrived.Mapping, Arrived.Where}};
}

class EarlyReadCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onTaskMaps(const TaskMaps &Event) override {
    if (Event.CopiesBack.empty())
      return forget(Event.MapArrays);
    add(Event.MapArrays, Event.CopiesBack, Event.Creator, nullptr);
  }
  void onAsyncCopyBack(const AsyncCopyBack &Event) override {
    if (Event.Host.Size)
      add(0, {&Event.Host, 1}, Event.Creator, &Event.Where);
  }

  void onTaskCreate(const TaskCreate &Event) override {
    const void *Creator =
        std::exchange(ThreadLocal<OfThread>::get().Creator, nullptr);
    if (Creator)
      change([&](TaskList &All) {
        for (CopyingTask &Task : All)
          if (Task.Creator == Creator && !std::exchange(Task.IsCreated, true))
            Task.Unawaited = Event.Unawaited;
      });
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    if (HasTasks)
      ThreadLocal<OfThread>::get().MapArrays = Event.C.MapArrays;
  }

  // A routine's task copies outside any construct, one row at a time.
  void onCopyFromDevice(const CopyFromDevice &Event) override {
    const auto Mapping = HasTasks ? Ctx.copyOf(&DeviceTables::findHolder,
                                               Event.Copy.Target.Begin)
                                  : std::nullopt;
    if (!Mapping || (Event.At && Event.At->Kind == Operation::ApiCall))
      return;
    OfThread &Own = ThreadLocal<OfThread>::get();
    const AddressRange Host{Event.Copy.Destination, Event.Copy.Target.Size};
    Own.Row = Event.At ? AddressRange{} : Host;
    withTask(Event.At ? Own.MapArrays : 0, Host.Begin, [&](CopyingTask &Task) {
      Result New{Host, *Mapping, Event.At ? Event.At : Task.Routine};
      if (mayKeep(Task, New)) {
        New.Before = valueAt(Host);
        Task.KeptBytes += Host.Size + sizeof New;
      }
      Task.Results.push_back(std::move(New));
    });
  }

  void onCopyEnd(const CopyEnd &) override {
    OfThread *Own = ThreadLocal<OfThread>::peek();
    if (const AddressRange Row =
            Own ? std::exchange(Own->Row, {}) : AddressRange{};
        Row.Size)
      arrive(0, Row);
  }
  void onWait(const Wait &Event) override {
    if (HasTasks && Event.C.MapArrays && !Event.Copies.empty())
      arrive(Event.C.MapArrays, {});
  }
  void onDirectiveEnd(const DirectiveEnd &Event) override {
    if (HasTasks && Event.C.MapArrays)
      withTask(Event.C.MapArrays, 0,
               [](CopyingTask &Task) { Task.HasEnded = true; });
  }

  void onHostLoad(const HostLoad &Load) override {
    if (!Load.IsAwaited || !(HasTasks || Traps.hasUnused()))
      return;
    std::vector<EarlyHostRead> Found;
    change([&](TaskList &All) {
      Traps.dropUnused(Load.Bytes);
      for (CopyingTask &Task : All)
        if (!Task.isOver())
          noteLoad(Task, Load, Found);
    });
    report(Found);
  }

  void onHostFree(const HostFree &Event) override {
    if (HasTasks && !HoldsOwnLock)
      change([&Event](TaskList &All) {
        All.remove_if([&Event](const CopyingTask &Task) {
          return Task.HasEnded &&
                 std::ranges::any_of(Task.Awaited,
                                     [&Event](AddressRange Section) {
                                       return Section.overlaps(Event.Freed);
                                     });
        });
      });
  }

private:
  using TaskList = std::list<CopyingTask>;

  struct OfThread {
    /// Of the task that it is about to create.
    const void *Creator = nullptr;
    /// Of the construct that it runs, or what it copies for a routine.
    Address MapArrays = 0;
    AddressRange Row;
  };

  void change(auto Apply) {
    const auto All = Tasks.lock();
    Apply(*All);
    All->remove_if([](const CopyingTask &Task) { return Task.isOver(); });
    HasTasks = !All->empty();
  }

  /// A routine's task is known by the address that it copies to.
  void withTask(Address MapArrays, Address Host, auto Visit) {
    change([&](TaskList &All) {
      if (const auto Found = std::ranges::find_if(
              All,
              [&](const CopyingTask &Task) {
                return !Task.HasEnded && Task.MapArrays == MapArrays &&
                       (MapArrays || Task.OfRoutine.contains(Host));
              });
          Found != All.end())
        Visit(*Found);
    });
  }

  /// For a task that never reached a device, and whose memory is now another's.
  void forget(Address MapArrays) {
    if (HasTasks && MapArrays)
      withTask(MapArrays, 0, [](CopyingTask &Task) { Task.HasEnded = true; });
  }

  void add(Address MapArrays, std::span<const AddressRange> Sections,
           const void *Creator, const Site *Routine) {
    // Each event looks through all.
    constexpr std::size_t MaxTasks = 256;
    forget(MapArrays);
    change([&](TaskList &All) {
      if (All.size() == MaxTasks)
        All.pop_front();
      CopyingTask &New =
          All.emplace_back(Traps, MapArrays, Routine, Sections[0], Creator);
      New.Awaited.assign(Sections.begin(), Sections.end());
      for (const AddressRange Section : Sections)
        Traps.add(Section);
    });
    ThreadLocal<OfThread>::get().Creator = Creator;
  }

  /// The old values cost a copy, so they are kept only for the first tasks of
  /// each directive.
  bool mayKeep(const CopyingTask &Task, const Result &New) {
    constexpr std::uint64_t FollowedTasks = 16, MaxBytes = 256 << 20;
    return !Task.Unawaited.expired() && !Task.Awaited.empty() &&
           Task.KeptBytes + New.Host.Size <= MaxBytes &&
           (Task.KeptBytes || ++Followed[New.Where] <= FollowedTasks);
  }

  void arrive(Address MapArrays, AddressRange Row) {
    std::vector<EarlyHostRead> Found;
    withTask(MapArrays, Row.Begin, [&](CopyingTask &Task) {
      for (Result &Each : Task.Results)
        if (!std::exchange(Each.HasArrived, true))
          for (const EarlyRead &Read : Task.Reads)
            if (auto Mistake = mistakeIn(Read, Each))
              Found.push_back(std::move(*Mistake));
      std::erase_if(Task.Results,
                    [](const Result &Each) { return !Each.Before; });
      Task.HasEnded = !MapArrays && Row.end() >= Task.OfRoutine.end();
    });
    report(Found);
  }

  static void noteLoad(CopyingTask &Task, const HostLoad &Load,
                       std::vector<EarlyHostRead> &Found) {
    // The two limits bound what a program pays for reading a kernel's input
    // while it runs.
    constexpr unsigned MaxReads = 1024;
    constexpr std::uint64_t MaxBytesPerRead = 4096;
    bool SharesLine = false;
    for (const AddressRange Section : Task.Awaited) {
      SharesLine |= linesOf(Section).overlaps(Load.Bytes);
      AddressRange Part = Section.intersection(Load.Bytes);
      if (!Part.Size || !Load.Task || Load.Task != Task.Creator)
        continue;
      Part.Size = std::min(Part.Size, MaxBytesPerRead);
      EarlyRead Read{valueAt(Part), Load.Code};
      for (const Result &Each : Task.Results) {
        const AddressRange Common = Each.Host.intersection(Part);
        if (!Each.Before || !Common.Size)
          continue;
        std::copy_n(&Each.Before->Bytes[Common.Begin - Each.Host.Begin],
                    Common.Size, &Read.Seen.Bytes[Common.Begin - Part.Begin]);
        if (auto Mistake =
                Each.HasArrived ? mistakeIn(Read, Each) : std::nullopt)
          Found.push_back(std::move(*Mistake));
      }
      if (!Task.HasEnded)
        Task.Reads.push_back(std::move(Read));
    }
    if (SharesLine && ++Task.TrapsSprung == MaxReads)
      Task.untrap();
  }

  void report(std::span<const EarlyHostRead> Found) {
    for (const EarlyHostRead &Each : Found)
      Ctx.report({FindingKind::StaleHostRead, Severity::Warning, Each});
  }

  /// Under the lock of Tasks.
  AwaitedSections Traps;
  Guarded<TaskList> Tasks;
  /// Under the lock of Tasks.
  std::map<const Site *, std::uint64_t> Followed;
  /// False spares every blocking construct the lock.
  std::atomic<bool> HasTasks = false;
};

} // namespace

std::unique_ptr<Subscriber> makeEarlyReadCheck(CheckContext &Ctx) {
  return makeSubscriber<EarlyReadCheck>(Ctx);
}

} // namespace ompxray
