// What the gdb script calls, with all other threads stopped wherever they were.
// So these never wait for a lock of ours, and do not call the offload runtime.
#include "api/Boundary.h"
#include "checks/Classify.h"
#include "explain/Describer.h"

#include <fmt/format.h>
#include <utility>

using namespace ompxray;

namespace {

/// The text lasts until the next call. One that starts with '!' is a refusal.
template <class Work> const char *reply(Work Compose) {
  static std::string *Text = nullptr;
  State *Run = stateIfStarted();
  if (!Run)
    return NotStartedRefusal;
  if (isAnyLockHeld())
    return LockHeldRefusal;
  if (!Run->isTracking())
    return ChecksOffRefusal;
  const char *Result = FailureRefusal;
  runGuarded([&] {
    delete std::exchange(Text, new std::string(Compose(*Run)));
    Result = Text->c_str();
  });
  return Result;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const char *
ompxray_debugger_tables() {
  return reply([](CheckContext &Ctx) {
    const auto Devices = Ctx.namedSnapshot(AllDevices);
    return dumpTables(Devices, Format::Text, Ctx.Program);
  });
}

extern "C" [[gnu::visibility("default")]] const char *
ompxray_debugger_describe(Address Value, int Device) {
  return reply([=](CheckContext &Ctx) -> std::string {
    for (const Vendor Api : {Vendor::None, Vendor::Cuda, Vendor::Hip})
      if (const int Number = nativeDeviceNumber(Api, Device);
          Ctx.Tables.lock()->hasDevice(Number))
        return Describer(Ctx).description(classify(Ctx, Value, Number, true));
    return fmt::format(NoSuchDeviceRefusal, Device);
  });
}
