#include "events/Lifetimes.h"

#include "model/HostHeap.h"
#include "symbols/CallStack.h"

namespace ompxray {

void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const HostFree &Event) {
  if (Event.IsChildsCleanup || !Ctx.Tables.lock()->mapsLiveData(Event.Freed))
    return;
  const Site &Where = Ctx.siteOf(Event.Caller);
  const std::vector<Allocation> Dangling =
      Ctx.Tables.lock()->hostDied(Event.Freed, &Where);
  for (const Allocation &Mapping : Dangling)
    Events.publish(MappedDataFree{Mapping, Where, Event.Deallocator});
}

void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const DirectiveBegin &Event) {
  if (!Event.ReturnedTo)
    return;
  const auto Returned =
      Ctx.Tables.lock()->takeReturned(thisThreadsStack(), Event.ReturnedTo);
  for (const auto &[Mapping, Frame] : Returned)
    Events.publish(MappedLocalReturn{Mapping, Frame});
}

// Ties the new mappings of local variables to their frames.
void updateLifetimes(CheckContext &Ctx, Dispatcher &,
                     const DirectiveEnd &Event) {
  const Construct &C = Event.C;
  if (!C.HasMapped || C.L.Where->Kind != Operation::Enter ||
      !TheHostHeap.isOn())
    return;
  const AddressRange Stack = thisThreadsStack();
  std::optional<StackFrame> Frame;
  for (const MapItem &Item : C.Items) {
    const Address Begin = Item.Section.Begin;
    if (!Item.Section.Size || Item.IsPart || !Stack.contains(Begin))
      continue;
    if (!Frame || !Frame->Range.contains(Begin))
      Frame = frameHolding(Begin);
    if (Frame)
      Ctx.Tables.lock()->tieToFrame(C.L.DeviceNumber, Begin, *Frame);
  }
}

void updateLifetimes(CheckContext &Ctx, Dispatcher &Events,
                     const TargetFree &Event) {
  std::vector<Allocation> Dangling;
  if (const auto Tables = Ctx.Tables.lock();
      const Allocation *Block = Tables->findAllocatedAt(Event.Pointer))
    if (Block->From == Origin::OtherBlock ||
        (Block->From == Origin::Block && Block->Device == Event.DeviceNumber))
      Dangling = Tables->blockDied(*Block);
  for (const Allocation &Association : Dangling)
    Events.publish(AssociatedBlockFree{Association, Event.Where});
}

} // namespace ompxray
