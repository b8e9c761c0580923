// Wrappers for OpenMP's device memory routines, of libomptarget and of libgomp.
#include "checks/access/Announcements.h"
#include "checks/access/Modules.h"
#include "frontends/libomptarget/Devices.h"
#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/RoutineScope.h"
#include "model/HostHeap.h"
#include "runtime/CrashHandler.h"
#include "support/LoadedObjects.h"

using namespace ompxray;

namespace {

/// Part is counted from Pointer.
RoutineCall::Buffer destination(const void *Pointer, AddressRange Part,
                                int Device) {
  return {addressOf(Pointer), Part.Begin, Part.Size, Device, "dst", 0};
}
RoutineCall::Buffer source(const void *Pointer, AddressRange Part, int Device) {
  return {addressOf(Pointer), Part.Begin, Part.Size, Device, "src", 1};
}

struct Rectangle {
  /// The bytes from its first element to its last in an array; none if the
  /// arguments are ones that the runtime refuses.
  AddressRange within(const std::size_t *Offsets,
                      const std::size_t *Extents) const {
    if (!Volume || !Offsets || !Extents || Rank < 1)
      return {};
    std::uint64_t First = 0, Last = 0;
    for (int Index = 0; Index < Rank; ++Index) {
      if (!Volume[Index])
        return {};
      First = First * Extents[Index] + Offsets[Index];
      Last = Last * Extents[Index] + Offsets[Index] + Volume[Index] - 1;
    }
    return {First * ElementSize, (Last - First + 1) * ElementSize};
  }

  std::size_t ElementSize;
  int Rank;
  const std::size_t *Volume;
};

/// Older runtimes fill by a copy, which OMPT reports. Newer ones make none.
void announceFill(const void *Target, std::size_t Size, int Device) {
  runGuarded([=] { access::announceFill(Device, {addressOf(Target), Size}); });
}

} // namespace

void *omp_target_alloc(std::size_t Size, int Device) {
  runGuarded([] {
    if (stateIfStarted() && state().SawOffloadCode)
      installCrashHandler();
  });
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

// The runtime's other forms call this one directly, and so need wrappers of
// their own.
int omp_target_memcpy(void *Destination, const void *Source, std::size_t Size,
                      std::size_t DestinationOffset, std::size_t SourceOffset,
                      int DestinationDevice, int SourceDevice) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  Scope.announce(
      "omp_target_memcpy",
      {destination(Destination, {DestinationOffset, Size}, DestinationDevice),
       source(Source, {SourceOffset, Size}, SourceDevice)});
  return real::omp_target_memcpy(Destination, Source, Size, DestinationOffset,
                                 SourceOffset, DestinationDevice, SourceDevice);
}

int omp_target_memcpy_async(void *Destination, const void *Source,
                            std::size_t Size, std::size_t DestinationOffset,
                            std::size_t SourceOffset, int DestinationDevice,
                            int SourceDevice, int DependCount, void *Depends) {
  {
    // The task may run in this very call, and is no part of it.
    const RoutineScope Scope(OMPXRAY_CALLER);
    const auto Into =
        destination(Destination, {DestinationOffset, Size}, DestinationDevice);
    Scope.announce("omp_target_memcpy_async",
                   {Into, source(Source, {SourceOffset, Size}, SourceDevice)});
    if (Destination && Source && Size && DestinationDevice != SourceDevice)
      Scope.announceAsync(Into);
  }
  return real::omp_target_memcpy_async(
      Destination, Source, Size, DestinationOffset, SourceOffset,
      DestinationDevice, SourceDevice, DependCount, Depends);
}

int omp_target_memcpy_rect(OMPXRAY_RECTANGLE_PARAMETERS) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  const Rectangle Copied{ElementSize, Rank, Volume};
  Scope.announce(
      "omp_target_memcpy_rect",
      {destination(Destination,
                   Copied.within(DestinationOffsets, DestinationExtents),
                   DestinationDevice),
       source(Source, Copied.within(SourceOffsets, SourceExtents),
              SourceDevice)});
  return real::omp_target_memcpy_rect(Destination, Source, ElementSize, Rank,
                                      Volume, DestinationOffsets, SourceOffsets,
                                      DestinationExtents, SourceExtents,
                                      DestinationDevice, SourceDevice);
}

int omp_target_memcpy_rect_async(OMPXRAY_RECTANGLE_PARAMETERS, int DependCount,
                                 void *Depends) {
  {
    const RoutineScope Scope(OMPXRAY_CALLER);
    const Rectangle Copied{ElementSize, Rank, Volume};
    const auto Into = destination(
        Destination, Copied.within(DestinationOffsets, DestinationExtents),
        DestinationDevice);
    Scope.announce(
        "omp_target_memcpy_rect_async",
        {Into, source(Source, Copied.within(SourceOffsets, SourceExtents),
                      SourceDevice)});
    if (Destination && Source && Into.Size && DestinationDevice != SourceDevice)
      Scope.announceAsync(Into);
  }
  return real::omp_target_memcpy_rect_async(
      Destination, Source, ElementSize, Rank, Volume, DestinationOffsets,
      SourceOffsets, DestinationExtents, SourceExtents, DestinationDevice,
      SourceDevice, DependCount, Depends);
}

void *omp_target_memset(void *Target, int Value, std::size_t Size, int Device) {
  const RoutineScope Scope(OMPXRAY_CALLER);
  Scope.announce("omp_target_memset",
                 {{addressOf(Target), 0, Size, Device, "ptr", 0}});
  announceFill(Target, Size, Device);
  return real::omp_target_memset(Target, Value, Size, Device);
}

void *omp_target_memset_async(void *Target, int Value, std::size_t Size,
                              int Device, int DependCount, void *Depends) {
  RoutineScope{OMPXRAY_CALLER}.announce(
      "omp_target_memset_async",
      {{addressOf(Target), 0, Size, Device, "ptr", 0}});
  announceFill(Target, Size, Device);
  return real::omp_target_memset_async(Target, Value, Size, Device, DependCount,
                                       Depends);
}

void *omp_get_mapped_ptr(const void *Host, int Device) {
  void *Target = nullptr;
  // libgomp 12 lacks it, but with ours the program links.
  if (real::omp_get_mapped_ptr.get() || !isLibraryLoaded("libgomp"))
    Target = real::omp_get_mapped_ptr(Host, Device);
  else if (const auto Tables = state().Tables.lock();
           !Tables->hasDevice(Device))
    return const_cast<void *>(Host);
  else if (const Allocation *Entry =
               Tables->table(Device).find({addressOf(Host), 1}))
    Target = pointerTo(Entry->translate(addressOf(Host)));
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
  constexpr int TheHost = -1;
  Scope.announce("omp_target_associate_ptr",
                 {{addressOf(Target), Offset, Size, Device, "device_ptr", 1},
                  {addressOf(Host), 0, Size, TheHost, "host_ptr", 0}});
  const int Failed =
      real::omp_target_associate_ptr(Host, Target, Size, Offset, Device);
  if (!Failed)
    Scope.associated({addressOf(Host), Size}, addressOf(Target) + Offset,
                     Device);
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
