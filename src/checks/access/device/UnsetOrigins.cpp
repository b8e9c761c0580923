#include "checks/access/device/UnsetOrigins.h"

#include "checks/access/AccessResults.h"

namespace ompxray::access {
namespace {

/// A value that has been passed on before keeps its first origin.
void noteOrigin(CheckContext &Ctx, DeviceChecker &Device,
                const layout::LogEntry &Entry, const Site *Launch) {
  TrackedSection *From = Device.atTarget(Entry.At),
                 *Into = Device.atTarget(Entry.Section);
  if (!Into)
    return;
  UnsetOrigin Origin{.By = Launch, .ReadAt = placesOf(Entry)};
  if (const auto Earlier = originOfRead(Device, Entry)) {
    Origin = *Earlier;
  } else if (From) {
    Origin.Source = Ctx.currentFormOf(From->allocation());
    Origin.Bytes = {Entry.At, Entry.Size};
    Origin.State = From->state();
    Origin.State.KernelsWrite |= From == Into;
  } else {
    Origin.Variable = variableIn(Entry);
  }
  if ((Entry.Flags & layout::IsComputed) && !Origin.isComputed()) {
    Origin.ComputedBy = Launch;
    Origin.ComputedAt = placesOf(Entry);
  }
  Into->Stored.add(Into->fromTarget({Entry.Base, 1}).Begin,
                   std::make_shared<UnsetOrigin>(std::move(Origin)));
}

} // namespace

std::shared_ptr<const UnsetOrigin> originOfRead(DeviceChecker &Device,
                                                const layout::LogEntry &Entry) {
  const TrackedSection *From = Entry.Flags & layout::ReadsStoredUnset
                                   ? Device.atTarget(Entry.At)
                                   : nullptr;
  return From ? From->Stored.originOf(From->fromTarget({Entry.At, 1}).Begin)
              : nullptr;
}

// The log has no order, so a record waits for the one that tells of its source.
void noteUnsetOrigins(CheckContext &Ctx, DeviceChecker &Device,
                      std::span<const layout::LogEntry> Records,
                      const Site *Launch) {
  std::vector<const layout::LogEntry *> Waiting;
  for (const layout::LogEntry &Entry : Records)
    if (Entry.What == layout::Problem::PassedOn)
      Waiting.push_back(&Entry);
  std::ranges::sort(Waiting, {}, [](const layout::LogEntry *Entry) {
    return std::pair(layout::lineIn(Entry->Frames[0].Line),
                     layout::columnIn(Entry->Frames[0].Line));
  });
  while (!Waiting.empty()) {
    auto Next =
        std::ranges::find_if(Waiting, [&](const layout::LogEntry *Entry) {
          return !(Entry->Flags & layout::ReadsStoredUnset) ||
                 originOfRead(Device, *Entry);
        });
    Next = Next == Waiting.end() ? Waiting.begin() : Next;
    noteOrigin(Ctx, Device, **Next, Launch);
    Waiting.erase(Next);
    Device.HasPassedOnUnset = Device.HasVerdictsToForget = true;
  }
}

} // namespace ompxray::access
