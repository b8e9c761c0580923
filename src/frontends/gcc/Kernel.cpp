#include "frontends/gcc/Kernel.h"

#include "frontends/libgomp/Declared.h"
#include "runtime/State.h"

namespace ompxray::gcc {

Kernel::Kernel(const gomp::KernelContext &Context)
    : Loops(Context.IsLauncher), DeviceNumber(Context.DeviceNumber),
      Outer(std::exchange(Current, this)),
      OuterTable(std::exchange(device::CurrentTable, Context.Table)),
      IsLauncher(Context.IsLauncher) {}

void Kernel::pass(AccessSite &Site, AddressRange Range, Races There) {
  if (!IsLauncher || PassedCount == Passed.size())
    return;
  if (!Site.PassedSize)
    Passed[PassedCount++] = &Site;
  Site.PassedBegin = Range.Begin;
  Site.PassedSize = Range.Size;
  if (There == Races::AreNotChecked)
    Site.Race.QuietSize = Range.Size;
}

void Kernel::stopPassing() {
  while (PassedCount) {
    AccessSite &Site = *Passed[--PassedCount];
    Site.PassedSize = 0;
    if (!Site.Race.QuietBegin)
      Site.Race.QuietSize = 0;
  }
}

Kernel::~Kernel() {
  stopPassing();
  Current = Outer;
  device::CurrentTable = OuterTable;
}

/// Host and device share one version of the code, which names the host's
/// global. A `declare target link` variable has a copy only while it is mapped.
Kernel::Target Kernel::lookUp(Address Base, std::uint64_t Flags) const {
  Address Distance = 0;
  if ((Flags & layout::BaseIsGlobal) || gomp::mayBeDeclared(Base))
    runGuarded([&] {
      Distance = gomp::distanceToCopyOf(DeviceNumber, Base);
      if (Distance || !(Flags & layout::BaseIsGlobal))
        return;
      const auto Tables = state().Tables.lock();
      if (const Allocation *Mapping =
              Tables->table(DeviceNumber).lookup({Base, 0}).Entry;
          Mapping && Mapping->HostBase == Base)
        Distance = Mapping->Target - Mapping->Host;
    });
  return {Base,
          __ompxray_resolve(pointerTo(Base + Distance),
                            static_cast<std::uint32_t>(Flags)),
          Distance};
}

} // namespace ompxray::gcc
