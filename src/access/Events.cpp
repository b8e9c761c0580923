#include "access/Events.h"

#include "access/HostTraps.h"
#include "access/HostWrites.h"
#include "access/Modules.h"
#include "runtime/FrontEnds.h"
#include "runtime/State.h"

namespace ompxray::access {
namespace {

/// Calls Apply(Checker &, DeviceChecker &, TrackedSection &), if there is one.
template <class Change>
void withSection(int DeviceNumber, Address Target, Change Apply) {
  if (!isOn())
    return;
  const CheckerLock Checks;
  DeviceChecker *Device = Checks->existing(DeviceNumber);
  if (TrackedSection *Section = Device ? Device->atTarget(Target) : nullptr)
    Apply(*Checks, *Device, *Section);
}

std::string nameOf(const Allocation &Record) {
  return Record.Name ? Record.Name->Name : "a nameless section";
}

} // namespace

void deviceInUse(int Number) {
  declareModuleLimits();
  if (isOn())
    CheckerLock()->device(Number);
}

void deviceFinalized(int Number) {
  if (isOn())
    CheckerLock()->forgetDevice(Number);
}

void imageRegistered(bool MayAccessBytes) {
  if (MayAccessBytes)
    KernelsAccessBytes = true;
}

void imageFound(int DeviceNumber, Address Variable) {
  if (!isOn())
    return;
  const CheckerLock Checks;
  if (DeviceChecker *Device = Checks->device(DeviceNumber))
    Device->channel().addImage(Variable);
}

void added(const Allocation &Record) {
  if (!isOn() || !Record.Size)
    return;
  // The host uses pinned and managed blocks directly.
  const bool WantsShadow = keepsState() && Record.From != Origin::OtherBlock;
  const CheckerLock Checks;
  DeviceChecker *Device = Checks->existing(Record.Device);
  if (!Device)
    return;
  const TrackedSection &New = Device->add(Record, WantsShadow);
  if (WantsShadow && !New.shadow().Begin)
    state().Report.noteSkippedCheck("stale and uninitialized data in " +
                                        nameOf(Record),
                                    "the device had no memory for its shadow");
  if (New.LacksHost)
    return;
  // A global may have been written at any time since the program started.
  if (Record.From == Origin::DeclareTarget)
    noteHostWrite(New.range(), 0);
  else
    traps::agree(New.range());
}

void receiving(int DeviceNumber, const Transfer &Copy, bool ByDirective) {
  withSection(
      DeviceNumber, Copy.Target.Begin,
      [&](Checker &Checks, DeviceChecker &Device, TrackedSection &Into) {
        const AddressRange Part = Into.fromTarget(Copy.Target);
        std::erase_if(Checks.Escaped,
                      [Part](Address Begin) { return Part.contains(Begin); });
        Device.change(Into, [&] { Into.received(Part); });
        // A directive copies from elsewhere than the host data only to attach.
        if (ByDirective && Copy.Source != Part.Begin)
          Into.attached(Part.Begin);
      });
}

void devicePointerEscaped(int DeviceNumber, Address Target) {
  withSection(DeviceNumber, Target,
              [](Checker &, DeviceChecker &Device, TrackedSection &Section) {
                Device.change(Section, [&] { Section.HasEscaped = true; });
              });
}

void releasing(const Allocation &Record, const Site *At) {
  withSection(
      Record.Device, Record.Target,
      [At](Checker &Checks, DeviceChecker &Device, TrackedSection &Gone) {
        const AddressRange Host =
            Gone.LacksHost ? AddressRange{} : Gone.range();
        if (Gone.keepTrapsOnLostBytes())
          Checks.LostResults.add(Host, oldValuesIn(Host, Gone,
                                                   {.Mapping = Gone.record(),
                                                    .Cause = Gone.KernelWriter,
                                                    .ReleasedAt = At}));
        Device.remove(Gone);
        traps::untrapWrites(Host);
        Checks.atHost(linesOf(Host),
                      [Host](DeviceChecker &, TrackedSection &Other) {
                        traps::trapWrites(Other.range().intersection(Host));
                      });
      });
}

} // namespace ompxray::access

void ompxray::forgetHostData(AddressRange Freed) {
  using namespace access;
  if (!keepsState() || !CheckerLock::isAvailable())
    return;
  const CheckerLock Checks;
  bool MayHaveTraps = false;
  Checks->atHost(Freed, [&](DeviceChecker &, TrackedSection &Dangling) {
    Dangling.LacksHost = MayHaveTraps = true;
    traps::untrapWrites(Dangling.range());
  });
  const auto Overlaps = [Freed](const StaleHostRange &Old) {
    return Old.Host.overlaps(Freed);
  };
  if (MayHaveTraps || Checks->LostResults.findIf(Overlaps) ||
      Checks->UnsetCopies.findIf(Overlaps))
    traps::untrapReads(Freed);
}
