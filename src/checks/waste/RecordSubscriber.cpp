#include "checks/waste/RecordSubscriber.h"

#include "checks/waste/Copy.h"
#include "checks/waste/UnreadFetches.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

class RecordSubscriber final : public Subscriber {
public:
  using Action = RecordedStep::Action;

  RecordSubscriber(CheckContext &Ctx, SharedRecorder &Into)
      : Subscriber(Ctx), Record(Into) {}

  void onAllocate(const Allocate &Event) override {
    const Allocation &New = Event.New;
    if (New.From == Origin::Descriptor || New.From == Origin::AttachedPointer)
      return;
    const std::size_t Index =
        add(Action::Map, New.CreatedAt, New.hostRange(), New.Name);
    Record->lock()->unwatchWrites(Index);
  }

  void onCopyToDevice(const CopyToDevice &Event) override {
    addCopy(Action::Send, Event.At, Event.Copy.Target, Event.Copy.Source);
  }

  void onCopyFromDevice(const CopyFromDevice &Event) override {
    addCopy(Action::Fetch, Event.At, Event.Copy.Target, Event.Copy.Destination);
  }

  void onLaunchBegin(const LaunchBegin &Event) override {
    if (!IsWanted)
      return;
    const Launch &L = Event.C.L;
    const Site Through = withCallers(*L.Where);
    std::set<std::size_t> Seen;
    for (const Argument &Item : L.Arguments) {
      if (!Item.Used || Item.PassedAs > Route::Storage || !Item.Value)
        continue;
      const auto Locked = Record->lock();
      if (const std::size_t Index =
              Locked->indexOf({Item.Value, Item.Size}, Item.Name);
          Seen.insert(Index).second) {
        Locked->add(Index, Action::Launch, L.Where, Through, 0);
        if (waste::UnreadFetches::seesReads())
          Locked->watch(Index, Item.Target != 0);
      }
    }
  }

  void onRelease(const Release &Event) override {
    if (IsWanted && waste::UnreadFetches::seesReads() &&
        Event.Gone.hostRange().Size >= waste::SmallestSize &&
        !Event.Gone.HostDied)
      ThreadLocal<Released>::get().push_back(Event.Gone.hostRange());
  }

  // Only now has the access check taken its own traps off that data.
  void onDirectiveEnd(const DirectiveEnd &) override {
    for (const AddressRange Host :
         std::exchange(ThreadLocal<Released>::get(), {})) {
      const auto Locked = Record->lock();
      Locked->watch(Locked->indexOf(Host, nullptr), false);
    }
  }

  void onHostLoad(const HostLoad &Event) override {
    addAccess(Event.Bytes, Event.Code, false);
  }

  void onHostStore(const HostStore &Event) override {
    addAccess(Event.Bytes, Event.Code, true);
  }

  void onHostFree(const HostFree &Event) override {
    Record->lock()->hostFreed(Event.Freed);
  }

  void stop() override {
    if (!HoldsOwnLock)
      Record->lock()->unwatchAll();
  }

private:
  /// By the construct that a thread is in.
  struct Released : std::vector<AddressRange> {};

  static Site withCallers(Site Where) {
    if (Where.Stack.empty())
      Where.Stack = callersOf(Where.ReturnAddress);
    // An empty one would be taken from the stack of whoever words it.
    Where.Stack.resize(std::max<std::size_t>(Where.Stack.size(), 1));
    return Where;
  }

  std::size_t add(Action What, const Site *At, AddressRange Host,
                  const Variable *Name) {
    if (Host.Size < (IsWanted ? 1 : waste::SmallestSize))
      return waste::Recorder::None;
    const Site Through = At ? withCallers(*At) : Site();
    const auto Locked = Record->lock();
    const std::size_t Index = Locked->indexOf(Host, Name);
    if (At)
      Locked->add(Index, What, At, Through,
                  What == Action::Map ? 0 : Host.Size);
    return Index;
  }

  void addCopy(Action What, const Site *At, AddressRange Target, Address Host) {
    // Private copies, and those of routines, may come from anywhere.
    if (const auto Holder = Ctx.copyOf(&DeviceTables::findTarget, Target.Begin);
        Holder && Holder->hostRange().contains(Host) &&
        Holder->From != Origin::Descriptor)
      add(What, At, {Host, Target.Size}, Holder->Name);
  }

  void addAccess(AddressRange Bytes, Address Code, bool Writes) {
    const std::vector<std::size_t> Used =
        IsWanted ? Record->lock()->takeWatched(Bytes, Writes)
                 : std::vector<std::size_t>();
    for (const std::size_t Index : Used) {
      Site Through = withCallers({.ReturnAddress = Code});
      Record->lock()->add(Index, Writes ? Action::HostWrite : Action::HostRead,
                          nullptr, std::move(Through), 0);
    }
  }

  const SharedRecorder Record;
  const bool IsWanted = !Ctx.Chosen.Record.empty();
};

} // namespace

std::unique_ptr<Subscriber> makeRecordSubscriber(CheckContext &Ctx,
                                                 SharedRecorder Into) {
  return makeSubscriber<RecordSubscriber>(Ctx, Into);
}

} // namespace ompxray
