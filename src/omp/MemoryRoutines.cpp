// Wrappers for OpenMP's device memory routines. GCC's libgomp has the same
// names, and its programs pass through here untouched.
#include "access/Events.h"
#include "checks/Routines.h"
#include "model/HostHeap.h"
#include "omp/Construct.h"
#include "omp/EntryPoints.h"
#include "runtime/FrontEnds.h"
#include "runtime/Inspection.h"
#include "runtime/Tracing.h"

using namespace ompxray;

namespace {

/// Lets the events of one routine know their caller.
class RoutineScope : public ConstructScope {
public:
  explicit RoutineScope(Address Caller) {
    runGuarded([&] { (*this)->open({.ReturnAddress = Caller}, {}); });
  }

  ~RoutineScope() {
    runGuarded([&] { (*this)->settle(); });
  }

  /// Reports what Judge(CheckContext &, const Site &) finds.
  template <class Check> void check(Check Judge) const {
    runGuarded([&] {
      State &Run = state();
      if (!Run.isTracking() || !Run.SawOffloadCode)
        return;
      refreshGlobals();
      if (const auto Found = Judge(Run.Ctx, *(*this)->site()))
        reportAll(*(*this)->site(), {&*Found, 1});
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
  Scope.check([&](CheckContext &Ctx, const Site &Where) {
    return judgeFree(Ctx, Where, addressOf(Target), Device);
  });
  real::omp_target_free(Target, Device);
}

// The asynchronous and rectangular forms call this one.
int omp_target_memcpy(void *Destination, const void *Source, std::size_t Size,
                      std::size_t DestinationOffset, std::size_t SourceOffset,
                      int DestinationDevice, int SourceDevice) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  Scope.check([&](CheckContext &Ctx, const Site &Where) {
    return judgeCopy(
        Ctx, Where,
        {addressOf(Destination), DestinationOffset, DestinationDevice},
        {addressOf(Source), SourceOffset, SourceDevice}, Size);
  });
  return real::omp_target_memcpy(Destination, Source, Size, DestinationOffset,
                                 SourceOffset, DestinationDevice, SourceDevice);
}

void *omp_get_mapped_ptr(const void *Host, int Device) {
  void *Target = real::omp_get_mapped_ptr(Host, Device);
  if (Target && stateIfStarted())
    runGuarded([&] {
      refreshGlobals();
      state().Ctx.Tables.lock()->markEscaped(addressOf(Target));
      access::devicePointerEscaped(Device, addressOf(Target));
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
    if (const auto Object = TheHostHeap.containing(addressOf(Host)))
      TheHostHeap.watch(Object->Range.Begin);
    const Allocation New{.Host = addressOf(Host),
                         .HostBase = addressOf(Host),
                         .Target = addressOf(Target) + Offset,
                         .Size = Size,
                         .CreatedAt = Scope->site(),
                         .Device = static_cast<std::int16_t>(Device),
                         .From = Origin::Association};
    // Repeating an existing entry succeeds and changes nothing.
    if (!Failed && state().Ctx.Tables.lock()->addUnlessPresent(New))
      trace::added(New);
  });
  return Failed;
}

int omp_target_disassociate_ptr(const void *Host, int Device) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  const int Failed = real::omp_target_disassociate_ptr(Host, Device);
  runGuarded([&] {
    if (Failed)
      return;
    trace::releasing(Allocation{.Host = addressOf(Host),
                                .Device = static_cast<std::int16_t>(Device),
                                .From = Origin::Association});
    if (const auto Tables = state().Ctx.Tables.lock();
        Tables->hasDevice(Device))
      Tables->disassociate(Device, addressOf(Host), Scope->site());
  });
  return Failed;
}
