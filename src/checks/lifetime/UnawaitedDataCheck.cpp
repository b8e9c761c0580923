// Finds host data that is freed or goes out of scope before the program has
// waited for a construct that copies it, where that construct has run at once.
#include "events/Subscriber.h"
#include "model/HostHeap.h"
#include "support/OwnStack.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

struct UnawaitedCopy {
  const Site *Where;
  int DeviceNumber;
  MapItem Item;
  std::weak_ptr<const void> Unawaited;
  /// For a local variable.
  std::optional<StackFrame> Frame;
};

class UnawaitedDataCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onTaskRanEarly(const TaskRanEarly &Event) override {
    // Each event looks through all.
    constexpr std::size_t MaxCopies = 256;
    reportReturned();
    for (const MapItem &Item : Event.Copied) {
      UnawaitedCopy New{Event.C.L.Where, Event.C.L.DeviceNumber, Item,
                        Event.Unawaited};
      if (thisThreadsStack().contains(Item.Section.Begin))
        New.Frame = frameHolding(Item.Section.Begin);
      if (!New.Frame && !TheHostHeap.watchObjectAround(Item.Section.Begin))
        continue;
      const auto All = Copies.lock();
      if (All->size() == MaxCopies)
        All->pop_front();
      All->push_back(std::move(New));
      HasCopies = true;
    }
  }

  void onWaitBegin(const WaitBegin &) override { reportReturned(); }

  void onHostFree(const HostFree &Event) override {
    if (Event.IsChildsCleanup || HoldsOwnLock)
      return;
    for (const UnawaitedCopy &Copy : take([&Event](const UnawaitedCopy &Each) {
           return Event.Freed.overlaps(Each.Item.Section);
         }))
      report(Copy, &Ctx.siteOf(Event.Caller));
  }

private:
  /// Also drops those that have been awaited.
  std::vector<UnawaitedCopy> take(auto IsGone) {
    std::vector<UnawaitedCopy> Taken;
    if (!HasCopies)
      return Taken;
    const auto All = Copies.lock();
    std::erase_if(*All, [&](const UnawaitedCopy &Each) {
      if (Each.Unawaited.expired() || !IsGone(Each))
        return Each.Unawaited.expired();
      Taken.push_back(Each);
      return true;
    });
    HasCopies = !All->empty();
    return Taken;
  }

  void reportReturned() {
    const AddressRange Stack = thisThreadsStack();
    for (const UnawaitedCopy &Copy : take([Stack](const UnawaitedCopy &Each) {
           return Each.Frame && Stack.contains(Each.Item.Section.Begin) &&
                  Each.Frame->hasReturned(Stack, programStackPointer());
         }))
      report(Copy, nullptr);
  }

  void report(const UnawaitedCopy &Copy, const Site *FreedAt) {
    Ctx.report({FindingKind::HostFreedWhileMapped, Severity::Error,
                TaskOutlivedStorage{{*Copy.Where, Copy.DeviceNumber, Copy.Item},
                                    FreedAt}});
  }

  Guarded<std::deque<UnawaitedCopy>> Copies;
  std::atomic<bool> HasCopies = false;
};

} // namespace

std::unique_ptr<Subscriber> makeUnawaitedDataCheck(CheckContext &Ctx) {
  return makeSubscriber<UnawaitedDataCheck>(Ctx);
}

} // namespace ompxray
