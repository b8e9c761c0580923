#include "frontends/libgomp/Libgomp.h"

#include "frontends/libgomp/Abi.h"
#include "frontends/libgomp/Plugin.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"

#include <dlfcn.h>

namespace ompxray::gomp {
namespace {

constinit Original<int()> DeviceCount{"omp_get_num_devices"},
    DefaultDeviceNumber{"omp_get_default_device"},
    NestingLevel{"omp_get_level"}, DeviceType{"acc_get_device_type"};
constinit Original<int(int)> DeviceOfType{"acc_get_device_num"};
constinit Original<int(void *, int)> IsPresent{"omp_target_is_present"};
constinit Original<void *(void *)> DevicePointerOf{"acc_deviceptr"};
constinit Original<void(int, std::size_t, void **, std::size_t *,
                        unsigned short *)>
    BeginData{"GOMP_target_data_ext"};
constinit Original<void()> EndData{"GOMP_target_end_data"};

} // namespace

void *symbolOfLibgomp(const char *Name) {
  void *Library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return Library ? dlsym(Library, Name) : nullptr;
}

void restoreLibgomp(const char *Name) {
  if (!dlsym(RTLD_NEXT, Name))
    dlopen("libgomp.so.1", RTLD_LAZY);
}

bool isInLibgomp(Address Code) {
  static const AddressRange Own =
      findLoadedSegment(addressOf(symbolOfLibgomp("GOMP_target_ext")))
          .value_or(LoadedSegment{})
          .Range;
  return Own.contains(Code);
}

// The versions came with GCC 13 and 14, as these functions did.
unsigned pluginVersion() {
  static const unsigned Version =
      symbolOfLibgomp("GOMP_target_map_indirect_ptr") ? 3
      : symbolOfLibgomp("GOMP_PLUGIN_target_rev")     ? 2
                                                      : 1;
  return Version;
}

std::optional<int> deviceFor(Model Of, int Asked) {
  if (!offerPlugin())
    restoreLibgomp("GOMP_target_ext");
  if (Asked == KeptOnHost || !offerPlugin() || !DeviceCount())
    return std::nullopt;
  const int Number =
      Of == Model::OpenAcc
          ? DeviceType() == NvidiaType ? DeviceOfType(NvidiaType) : -1
      : Asked == DefaultDevice ? DefaultDeviceNumber()
                               : Asked;
  if (Number < 0 || Number >= offeredDeviceCount())
    return std::nullopt;
  state().SpeaksOpenAcc = Of == Model::OpenAcc;
  // A question starts the device.
  deviceAddressOf(Of, Number, addressOf(&Number));
  return Number;
}

// libgomp 12 lacks omp_get_mapped_ptr, and refuses OpenACC's routines on a
// device that OpenMP has started.
Address deviceAddressOf(Model Of, int DeviceNumber, Address Host) {
  void *Begin = pointerTo(Host);
  if (Of == Model::OpenAcc)
    return addressOf(DevicePointerOf(Begin));
  if (!IsPresent(Begin, DeviceNumber))
    return 0;
  std::size_t Size = 0;
  unsigned short Kind = UseDevice;
  BeginData(DeviceNumber, 1UL, &Begin, &Size, &Kind);
  EndData();
  return addressOf(Begin);
}

void updateDevice(AddressRange Host) {
  static constinit Original<void(void *, std::size_t)> Update{
      "acc_update_device"};
  Update(pointerTo(Host.Begin), Host.Size);
}

bool isInParallelRegion() { return NestingLevel() != 0; }

} // namespace ompxray::gomp
