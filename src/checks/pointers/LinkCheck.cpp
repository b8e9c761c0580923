// Follows up the links of lists and trees that were only a note at their
// launch. Each is a warning unless its target gets mapped while its own node
// is.
#include "events/Subscriber.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

class LinkCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onPointersReported(const PointersReported &Event) override {
    for (const BadPointer &Pointer : Event.BadPointers)
      if (Pointer.Reason == Downgrade::MayBeLinkedLater)
        open(Event.L, Pointer);
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    const Construct &C = Event.C;
    if (C.L.Where->Kind != Operation::Exit)
      return;
    close(&CheckContext::report, [&C](const Link &Open) {
      return Open.First->L.DeviceNumber == C.L.DeviceNumber &&
             std::ranges::any_of(C.Items, [&Open](const MapItem &Item) {
               return Item.Section.contains(Open.Node);
             });
    });
  }
  void onDeviceFinalize(const DeviceFinalize &Event) override {
    if (Event.OwnsMappings)
      onExit({});
  }
  void onExit(const Exit &) override {
    close(&CheckContext::reportLate, [](const Link &) { return true; });
  }

private:
  /// A lasting copy of a launch, with its callers.
  struct FirstLaunch {
    Site Where;
    Launch L;
    BadPointer Pointer;
  };
  /// Only the latest link of each member of each launch is followed up.
  struct Link {
    std::shared_ptr<FirstLaunch> First;
    Address Node = 0, Next = 0;
    bool IsOpen = false;
  };

  void open(const Launch &L, const BadPointer &Pointer) {
    const std::size_t Key =
        hashOf(keyOf(findingFor(L, Pointer)), L.DeviceNumber);
    auto First = (*Links.lock())[Key].First;
    if (!First) {
      First = std::make_shared<FirstLaunch>(FirstLaunch{*L.Where, L, Pointer});
      First->Where.Stack = callersOf(L.Where->ReturnAddress);
      First->L.Where = &First->Where;
      First->Pointer.Reason = Downgrade::None;
    }
    (*Links.lock())[Key] = {First, Pointer.Inside->Holder->Host,
                            Pointer.Facts.Value, true};
    AnyIsOpen = true;
  }

  /// Closes the links that are mapped by now, and reports those that are due.
  void close(void (CheckContext::*Report)(const Finding &), auto IsDue) {
    if (!AnyIsOpen.load(std::memory_order_relaxed) ||
        !AnyIsOpen.exchange(false))
      return;
    const auto Copy = *Links.lock();
    for (const auto &[Key, Each] : Copy) {
      if (!Each.IsOpen)
        continue;
      const bool IsMapped = Ctx.Tables.lock()
                                ->table(Each.First->L.DeviceNumber)
                                .find({Each.Next, 1});
      if (!IsMapped && !IsDue(Each)) {
        AnyIsOpen = true;
        continue;
      }
      Links.lock()->at(Key).IsOpen = false;
      if (!IsMapped)
        (Ctx.*Report)(findingFor(Each.First->L, Each.First->Pointer));
    }
  }

  Guarded<std::map<std::size_t, Link>> Links;
  /// False spares every directive the lock.
  std::atomic<bool> AnyIsOpen = false;
};

} // namespace

std::unique_ptr<Subscriber> makeLinkCheck(CheckContext &Ctx) {
  return makeSubscriber<LinkCheck>(Ctx);
}

} // namespace ompxray
