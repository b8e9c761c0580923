// The exported functions that ask about one address.
#include "checks/Pointers.h"
#include "api/Boundary.h"
#include "checks/Classify.h"
#include "checks/Describer.h"
#include "checks/PointerAdvice.h"
#include "runtime/Activity.h"

using namespace ompxray;

static_assert(static_cast<int>(PointerKind::HostCode) ==
              OMPX_POINTER_HOST_CODE);

namespace {

PointerFacts factsOf(const void *Pointer, int Device) {
  registerThisThread();
  return classify(state().Ctx, addressOf(Pointer), Device, true);
}

ompx_pointer_info_t toC(const PointerFacts &Facts) {
  const std::optional<Allocation> &Record = Facts.Record;
  const bool Mapped = Record && Facts.Kind == PointerKind::Mapped;
  const int NativeOwner = Facts.Kind == PointerKind::Device
                              ? publicNumberOf(Facts.DeviceNumber)
                              : -1;
  return {.kind = static_cast<ompx_pointer_kind_t>(Facts.Kind),
          .usable = Facts.isUsable(true),
          .device = Record ? Record->Device : NativeOwner,
          .target =
              pointerTo(Mapped ? Record->translate(Facts.Value) : Facts.Value),
          .begin = pointerTo(Facts.Extent.Begin),
          .size = Facts.Extent.Size,
          .name = Record && Record->Name ? Record->Name->Name.c_str() : "",
          .created_at =
              lastingPlaceOf(Record         ? Record->CreatedAt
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
        Describer(state().Ctx).description(factsOf(Pointer, Device));
    return std::snprintf(Buffer, Capacity, "%s", Text.c_str());
  });
}

int ompx_validate_pointer(const void *Pointer, int Device, const char *Name) {
  const Site Caller{.ReturnAddress = addressOf(__builtin_return_address(0))};
  return answer(Device, false, [&] {
    const PointerFacts Facts = factsOf(Pointer, Device);
    if (Facts.isUsable(true))
      return 0;
    const Variable Named{Name ? Name : "pointer", {}};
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
    State &Run = state();
    const auto Verdict = judge(Run.Ctx, Imagined, 0, Facts);
    if (Verdict)
      Run.Report.report(explain(Run.Ctx, Imagined, *Verdict));
    return Verdict ? 1 : 0;
  });
}
