// The exported functions that ask about one address.
#include "checks/pointers/Pointers.h"
#include "api/Boundary.h"
#include "checks/Classify.h"
#include "explain/Describer.h"
#include "explain/Explain.h"
#include "explain/PointerAdvice.h"
#include "runtime/Threads.h"

using namespace ompxray;

static_assert(static_cast<int>(PointerKind::HostCode) ==
              OMPX_POINTER_HOST_CODE);

namespace {

PointerFacts factsOf(const void *Pointer, int Device) {
  registerThisThread();
  return classify(state(), addressOf(Pointer), Device, true);
}

ompx_pointer_info_t toC(const PointerFacts &Facts) {
  const std::optional<Allocation> &Alloc = Facts.Alloc;
  const bool Mapped = Alloc && Facts.Kind == PointerKind::Mapped;
  const int NativeOwner = Facts.Kind == PointerKind::Device
                              ? publicNumberOf(Facts.DeviceNumber)
                              : -1;
  return {
      .kind = static_cast<ompx_pointer_kind_t>(Facts.Kind),
      .usable = Facts.isUsable(true),
      .device = Alloc ? Alloc->Device : NativeOwner,
      .target = pointerTo(Mapped ? Alloc->translate(Facts.Value) : Facts.Value),
      .begin = pointerTo(Facts.Extent.Begin),
      .size = Facts.Extent.Size,
      .name = Alloc && Alloc->Name ? Alloc->Name->Name.c_str() : "",
      .created_at = lastingPlaceOf(Alloc          ? Alloc->CreatedAt
                                   : Facts.Native ? Facts.Native->AllocatedAt
                                                  : nullptr)};
}

} // namespace

int ompx_query_pointer(const void *Pointer, int Device,
                       ompx_pointer_info_t *Info) {
  const CallerArray Out(Info, 1);
  if (!Out.isValid())
    return OMPX_ERROR_INVALID_ARGUMENT;
  return answer(Device, false, [&] {
    Out.set(0, toC(factsOf(Pointer, Device)));
    return 0;
  });
}

int ompx_describe_pointer(const void *Pointer, int Device, char *Buffer,
                          size_t Capacity) {
  if (!Buffer && Capacity)
    return OMPX_ERROR_INVALID_ARGUMENT;
  return answer(Device, false, [&] {
    const std::string Text =
        Describer(state()).description(factsOf(Pointer, Device));
    return std::snprintf(Buffer, Capacity, "%s", Text.c_str());
  });
}

int ompx_validate_pointer(const void *Pointer, int Device, const char *Name) {
  const Site Caller{.ReturnAddress = addressOf(__builtin_return_address(0))};
  return answer(Device, false, [&] {
    const PointerFacts Facts = factsOf(Pointer, Device);
    if (Facts.isUsable(true))
      return 0;
    const Variable Named(Name ? Name : "pointer");
    const Launch Imagined{
        .Where = &Caller,
        .DeviceNumber = Device,
        .On = Facts.On,
        .Arguments = {{.PassedAs = isNativeDevice(Device)
                                       ? Route::DevicePointer
                                       : Route::ImplicitSection,
                       .Used = true,
                       .Implicit = true,
                       .Name = &Named,
                       .Value = Facts.Value}}};
    const auto Bad = checkArgument(state(), Imagined, 0, Facts);
    // The site and the name are on the stack, so only the text tells calls
    // apart.
    if (Bad)
      state().Report.report(explain(state(), findingFor(Imagined, *Bad)),
                            state().Ignored.kindsOn(Bad->subjects()),
                            std::nullopt);
    return Bad ? 1 : 0;
  });
}
