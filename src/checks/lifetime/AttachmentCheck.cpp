// Finds a copy back after which the runtime restores an attached pointer to a
// value that the program has freed, or that belonged to an earlier object.
#include "events/Subscriber.h"
#include "model/HostHeap.h"
#include "support/SafeRead.h"
#include "support/ThreadLocal.h"

namespace ompxray {
namespace {

class AttachmentCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onAttach(const Attach &Event) override {
    const auto &[Holder, Copy, At] = Event;
    Attachment New{.Slot = Event.slot(),
                   .At = &At,
                   .IsKept = Holder.From == Origin::AttachedPointer};
    if (Copy.Target.Size != sizeof(Address) ||
        (!New.IsKept && (At.Kind != Operation::Enter || Holder.HostDied)))
      return;
    New.Value = *pointerTo<Address>(New.Slot);
    if (const auto Tables = Ctx.Tables.lock();
        const Allocation *Data =
            Tables->table(Holder.Device).lookup({New.Value, 0}).Entry)
      New.Name = Data->Name;
    const auto All = ByTarget.lock();
    (*All)[Copy.Target.Begin] = New;
    Count = All->size();
  }

  /// libomptarget 19 keeps the entry of a lone pointer for good. It restores
  /// that pointer with no copy, and takes a new value for the old one if their
  /// device addresses are equal.
  void onDirectiveBegin(const DirectiveBegin &Event) override {
    if (!Count)
      return;
    for (const MapItem &Item : Event.C.Items) {
      if (Item.Section.Size != sizeof(Address))
        continue;
      Address Target = 0;
      if (const auto Tables = Ctx.Tables.lock();
          const Allocation *Holder =
              Tables->table(Event.C.L.DeviceNumber).lookup(Item.Section).Entry)
        Target = Holder->translate(Item.Section.Begin);
      const auto All = ByTarget.lock();
      Address Now = 0;
      if (const auto Found = All->find(Target);
          Found != All->end() && Found->second.IsKept &&
          safeRead(Found->second.Slot, as_writable_bytes(std::span(&Now, 1))) &&
          Now != Found->second.Value)
        ThreadLocal<std::vector<Changed>>::get().push_back(
            {Found->second, Now});
    }
  }

  void onCopyFromDevice(const CopyFromDevice &Event) override {
    const auto Holder =
        Count && Event.At
            ? Ctx.copyOf(&DeviceTables::findHolder, Event.Copy.Target.Begin)
            : std::nullopt;
    if (!Holder || Holder->HostDied)
      return;
    const auto All = ByTarget.lock();
    for (auto Next = All->lower_bound(Holder->Target);
         Next != All->end() && Holder->targetRange().contains(Next->first);
         ++Next)
      if (const Address Now = *pointerTo<Address>(Next->second.Slot);
          Now != Next->second.Value)
        ThreadLocal<std::vector<Changed>>::get().push_back({Next->second, Now});
  }

  void onRelease(const Release &Event) override {
    if (!Count)
      return;
    const auto All = ByTarget.lock();
    All->erase(All->lower_bound(Event.Gone.Target),
               All->lower_bound(Event.Gone.targetRange().end()));
    Count = All->size();
  }

  void onDirectiveEnd(const DirectiveEnd &Event) override {
    auto *Pending = ThreadLocal<std::vector<Changed>>::peek();
    if (!Pending)
      return;
    const Launch &L = Event.C.L;
    for (const auto &[Was, Replaced] : std::exchange(*Pending, {}))
      if (Address Now = 0;
          safeRead(Was.Slot, as_writable_bytes(std::span(&Now, 1))) &&
          Now == Was.Value && (Was.IsKept || isFreed(Now)))
        Ctx.report(
            {FindingKind::DanglingDevicePointer,
             Replaced ? Severity::Error : Severity::Warning,
             FreedPointerRestored{*L.Where, L.DeviceNumber, Was.Name, Was.At,
                                  Was.Slot, Was.Value, Replaced, Was.IsKept}});
  }

private:
  struct Attachment {
    /// The host's pointer, and its value then.
    Address Slot = 0, Value = 0;
    const Variable *Name = nullptr;
    const Site *At = nullptr;
    /// Only the runtime wants the pointer mapped.
    bool IsKept = false;
  };
  /// The host's pointer holds Now, which a copy back is about to undo.
  struct Changed {
    Attachment Was;
    Address Now;
  };

  /// The runtime may have been given the memory since.
  static bool isFreed(Address Pointer) {
    const auto Object = TheHostHeap.containing(Pointer);
    return Object ? Object->OfRuntime : TheHostHeap.wasFreed(Pointer);
  }

  /// By the address of the device's pointer.
  Guarded<std::map<Address, Attachment>> ByTarget;
  /// Zero spares most programs the locks.
  std::atomic<std::size_t> Count = 0;
};

} // namespace

std::unique_ptr<Subscriber> makeAttachmentCheck(CheckContext &Ctx) {
  return makeSubscriber<AttachmentCheck>(Ctx);
}

} // namespace ompxray
