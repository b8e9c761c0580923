// Wrappers for OpenMP's device memory routines. GCC's libgomp has the same
// names, and its programs pass through here untouched.
#include "frontends/libomptarget/Devices.h"
#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/libomptarget/RuntimeCall.h"
#include "model/HostHeap.h"

using namespace ompxray;

namespace {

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
};

} // namespace

void *omp_target_alloc(std::size_t Size, int Device) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  return real::omp_target_alloc(Size, Device);
}

void omp_target_free(void *Target, int Device) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  Scope.announce([&](const Site &Where) {
    return TargetFree{Where, addressOf(Target), Device};
  });
  real::omp_target_free(Target, Device);
}

// The asynchronous and rectangular forms call this one.
int omp_target_memcpy(void *Destination, const void *Source, std::size_t Size,
                      std::size_t DestinationOffset, std::size_t SourceOffset,
                      int DestinationDevice, int SourceDevice) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  Scope.announce([&](const Site &Where) {
    return TargetMemcpy{
        Where,
        {addressOf(Destination), DestinationOffset, DestinationDevice},
        {addressOf(Source), SourceOffset, SourceDevice},
        Size};
  });
  return real::omp_target_memcpy(Destination, Source, Size, DestinationOffset,
                                 SourceOffset, DestinationDevice, SourceDevice);
}

void *omp_get_mapped_ptr(const void *Host, int Device) {
  void *Target = real::omp_get_mapped_ptr(Host, Device);
  if (Target && stateIfStarted())
    runGuarded([&] {
      refreshGlobals();
      publish(DevicePointerEscape{Device, addressOf(Target)});
    });
  return Target;
}

// Taken from the arguments: the OMPT event leaves out the offset.
int omp_target_associate_ptr(const void *Host, const void *Target,
                             std::size_t Size, std::size_t Offset, int Device) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  const int Failed =
      real::omp_target_associate_ptr(Host, Target, Size, Offset, Device);
  runGuarded([&] {
    refreshGlobals();
    if (!Failed)
      publish(Allocate{{.Host = addressOf(Host),
                        .HostBase = addressOf(Host),
                        .Target = addressOf(Target) + Offset,
                        .Size = Size,
                        .CreatedAt = Scope->site(),
                        .Device = static_cast<std::int16_t>(Device),
                        .From = Origin::Association}});
  });
  return Failed;
}

int omp_target_disassociate_ptr(const void *Host, int Device) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  const int Failed = real::omp_target_disassociate_ptr(Host, Device);
  if (!Failed)
    runGuarded(
        [&] { publish(Disassociate{Device, addressOf(Host), Scope->site()}); });
  return Failed;
}
