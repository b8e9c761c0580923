#include "frontends/libomptarget/Libomptarget.h"

#include "frontends/Quirks.h"
#include "support/LoadedObjects.h"
#include "support/NextSymbol.h"
#include "support/Text.h"

#include <atomic>
#include <charconv>
#include <dlfcn.h>
#include <filesystem>

namespace ompxray {
namespace {

std::atomic<int (*)()> GetNumDevices = nullptr;
std::atomic<int (*)()> GetDefaultDevice = nullptr;
std::atomic<void *(*)(const void *, int)> GetMappedPtr = nullptr;

template <class Function>
void bind(void *Library, const char *Name, std::atomic<Function *> &Into) {
  Into = reinterpret_cast<Function *>(dlsym(Library, Name));
}

} // namespace

// Through the library's own handle, since libgomp has the same names.
void bindLibomptarget() {
  const auto Segment =
      findLoadedSegment(addressOf(findNextSymbol("__tgt_register_lib")));
  if (GetNumDevices || !Segment)
    return;
  std::error_code Ignored;
  const std::string File =
      std::filesystem::canonical(Segment->Path, Ignored).filename();
  // "libomptarget.so.19.1", or "libomptarget.so.17git" in a fork.
  int Major = 0;
  if (const auto Parts = split(File, '.'); Parts.size() > 2)
    std::from_chars(Parts[2].begin(), Parts[2].end(), Major);
  void *Library = dlopen(Segment->Path, RTLD_LAZY | RTLD_NOLOAD);
  majorVersionOf(Component::Libomptarget) = Major;
  if (dlsym(Library, "ompx_get_team_procs"))
    majorVersionOf(Component::AmdLibomptarget) = Major;
  bind(Library, "omp_get_mapped_ptr", GetMappedPtr);
  bind(Library, "omp_get_default_device", GetDefaultDevice);
  bind(Library, "omp_get_num_devices", GetNumDevices);
}

int runtimeDeviceCount() {
  const auto Ask = GetNumDevices.load();
  return Ask ? Ask() : 0;
}

int defaultDevice() {
  const auto Ask = GetDefaultDevice.load();
  return Ask ? Ask() : 0;
}

Address runtimeMappedAddress(Address Host, int DeviceNumber) {
  const auto Ask = GetMappedPtr.load();
  return Ask ? addressOf(Ask(pointerTo(Host), DeviceNumber)) : 0;
}

} // namespace ompxray
