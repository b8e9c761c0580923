#include "checks/access/Announcements.h"

#include "checks/access/Modules.h"
#include "checks/access/host/PrivateResults.h"

namespace ompxray::access {
namespace {

/// Null if there is nothing to tell.
Checker *listeningChecker() {
  return keepsState() && CheckerLock::isAvailable() ? Checker::Current.load()
                                                    : nullptr;
}

} // namespace

void announcePrivateResult(LostPrivateWrite Lost) {
  if (Checker *Checks = listeningChecker())
    notePrivateResult(*Checks, std::move(Lost));
}

void announceSkippedUpdate(const SkippedUpdate &Update) {
  Checker *Checks = listeningChecker();
  if (!Checks)
    return;
  const CheckerLock Lock;
  Checks->atHost({Update.Host.Begin, 1}, [&](DeviceChecker &,
                                             TrackedSection &Section) {
    const AddressRange Part = Section.range().intersection(Update.Host);
    const auto Earlier =
        std::ranges::find_if(Section.Skipped, [&](const SkippedUpdate &Other) {
          return Other.At == Update.At && Other.ToDevice == Update.ToDevice;
        });
    if (Earlier == Section.Skipped.end())
      Section.Skipped.emplace_back(Update).Host = Part;
    else
      Earlier->Host = Earlier->Host.hull(Part);
  });
}

void announceFill(int DeviceNumber, AddressRange Target) {
  Checker *Checks = listeningChecker();
  if (!Checks || !Target.Size)
    return;
  const CheckerLock Lock;
  DeviceChecker *Device = Checks->existing(DeviceNumber);
  TrackedSection *Section = Device ? Device->atTarget(Target.Begin) : nullptr;
  if (!Section)
    return;
  const AddressRange Part = Section->fromTarget(Target);
  Checks->Escaped.cut(Part);
  Section->received(Part);
}

} // namespace ompxray::access
