// What the wrappers of device memory routines share.
#pragma once

#include "checks/access/Modules.h"
#include "frontends/libomptarget/Devices.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/RuntimeCall.h"
#include "runtime/State.h"

namespace ompxray {

/// Lets the events of one routine know their caller.
class RoutineScope : public CallScope {
public:
  explicit RoutineScope(Address Caller) {
    runGuarded([&] { (*this)->open({.ReturnAddress = Caller}, {}); });
  }

  ~RoutineScope() {
    runGuarded([&] { (*this)->waited(); });
  }

  /// For a call that is about to run. Make(const Site &) gives the event.
  void announce(auto Make) const {
    runGuarded([&] {
      if (!state().isTracking() || !state().SawOffloadCode)
        return;
      refreshGlobals();
      publish(Make(*(*this)->site()));
    });
  }

  void announce(const char *Routine,
                std::initializer_list<RoutineCall::Buffer> Buffers) const {
    announce([&](const Site &Where) {
      return RoutineCall{Where, Routine, Buffers};
    });
  }

  /// The routine has paired host data with memory of a block.
  void associated(AddressRange Host, Address Target, int DeviceNumber) const {
    Allocation Made;
    announce([&](const Site &Where) {
      return Allocate{Made = {.Host = Host.Begin,
                              .HostBase = Host.Begin,
                              .Target = Target,
                              .Size = Host.Size,
                              .CreatedAt = &Where,
                              .Device = static_cast<std::int16_t>(DeviceNumber),
                              .From = Origin::Association}};
    });
  }

  /// For a copy that a task will make.
  void announceAsync(const RoutineCall::Buffer &Into) const {
    if (access::keepsState())
      announce([&](const Site &Where) {
        const bool ToHost =
            !state().Tables.lock()->hasDevice(Into.DeviceNumber);
        return AsyncCopyBack{
            Where,
            {Into.Pointer + Into.Offset, ToHost ? Into.Size : 0},
            currentTask()};
      });
  }
};

} // namespace ompxray
