#include "api/Boundary.h"

#include "frontends/cuda/Cuda.h"
#include "frontends/hip/Hip.h"
#include "frontends/libomptarget/Devices.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/native/Native.h"
#include "report/JsonFormat.h"
#include "support/LoadedObjects.h"

#include <unordered_set>

namespace ompxray {
namespace {

ompx_place_t borrowed(const Place &Where) {
  return {Where.File.c_str(), Where.Function.c_str(), Where.Line};
}

/// With no OpenMP device, a number is CUDA's or HIP's: that of the calling
/// thread's GPU, or of one that has had a launch.
int chooseNativeDevice(int &Device) {
  const NativeRuntime &Runtime = currentHipDevice() ? HipRuntime : CudaRuntime;
  const auto Current = Runtime.CurrentDevice();
  if (Current && (Device == OMPX_DEFAULT_DEVICE || Device == Current))
    Device = deviceNumberOf(Runtime, *Current);
  else if (Device >= 0 && Device < DevicesPerVendor)
    Device = nativeDeviceNumber(Runtime.Api, Device);
  else
    return OMPX_ERROR_INVALID_DEVICE;
  return state().Tables.lock()->hasDevice(Device) ? 0
                                                  : OMPX_ERROR_INVALID_DEVICE;
}

} // namespace

int prepareQuery(int &Device, bool AllowAll) {
  State &Run = state();
  if (!Run.isTracking() ||
      (!Run.SawOffloadCode && isLibraryLoaded("libomptarget")))
    return OMPX_ERROR_UNAVAILABLE;
  refreshGlobals();
  if (AllowAll && Device == OMPX_ALL_DEVICES)
    return 0;
  const int Count = Run.Tables.lock()->deviceCount();
  if (Count == 0 && !AllowAll)
    return chooseNativeDevice(Device);
  if (Device == OMPX_DEFAULT_DEVICE)
    Device = defaultDevice();
  return Device >= 0 && Device < Count ? 0 : OMPX_ERROR_INVALID_DEVICE;
}

const char *lasting(const std::string &Text) {
  static auto *const Strings = new Guarded<std::unordered_set<std::string>>;
  return Strings->lock()->insert(Text).first->c_str();
}

ompx_place_t lasting(const Place &Where) {
  return {lasting(Where.File), lasting(Where.Function), Where.Line};
}

ompx_place_t lastingPlaceOf(const Site *Where) {
  return lasting(Where ? state().Program.locate(*Where) : Place{});
}

std::optional<Format> formatOf(ompx_format_t Requested) {
  if (Requested == OMPX_FORMAT_TEXT)
    return Format::Text;
  if (Requested == OMPX_FORMAT_JSON)
    return Format::Json;
  return std::nullopt;
}

int writeTo(FILE *Stream, std::string_view Text) {
  const bool Whole =
      std::fwrite(Text.data(), 1, Text.size(), Stream) == Text.size();
  return std::fflush(Stream) == 0 && Whole ? 0 : OMPX_ERROR_IO;
}

void deliver(const Diagnostic &Found, ompx_finding_callback_t Listener,
             void *UserData) {
  std::vector<ompx_related_place_t> Related;
  Related.reserve(Found.Related.size());
  for (const RelatedPlace &Other : Found.Related)
    Related.push_back({Other.Role, borrowed(Other.Where)});
  const std::string Message = messageOf(Found);
  const ompx_finding_t Plain{sizeof Plain,
                             nameOf(Found.Kind),
                             static_cast<ompx_severity_t>(Found.Level),
                             Found.Variable.c_str(),
                             Found.Device,
                             pointerTo(Found.Value),
                             borrowed(Found.Location),
                             Related.data(),
                             Related.size(),
                             Message.c_str(),
                             Found.Fix.c_str()};
  runOnProgramStack([&] { Listener(&Plain, UserData); });
}

} // namespace ompxray
