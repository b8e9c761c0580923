#include "frontends/libomptarget/Devices.h"

#include "Layout.h"
#include "frontends/Quirks.h"
#include "frontends/cuda/Cuda.h"
#include "frontends/hip/Hip.h"
#include "frontends/hsa/Hsa.h"
#include "frontends/libomptarget/Catalog.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/abi/VisibleDevices.h"
#include "model/HostHeap.h"
#include "support/LoadedObjects.h"

namespace ompxray {
namespace {

constexpr int MaxDevices = 1024;

/// Images are counted, not flagged, so that one that loads while another
/// thread adds globals is not lost.
struct ImageCounts {
  std::atomic<unsigned> Loaded;
  std::atomic<unsigned> WithGlobalsAdded;
};
std::array<ImageCounts, MaxDevices> Images;

bool inRange(int Number) { return Number >= 0 && Number < MaxDevices; }

/// False if the runtime knows some of them not yet.
bool addGlobals(int Number) {
  bool FoundAll = true;

  const std::vector<Global> Globals = lockTheOnly<Catalog>()->globals();
  for (const auto &[Host, Name, Calls] : Globals) {
    const Address Target = runtimeMappedAddress(Host.Begin, Number);
    FoundAll &= Target != 0;
    if (!Target)
      continue;
    if (Name->Name == layout::TableName) {
      publish(RebuiltImageLoad{Number, Target});
      continue;
    }
    publish(Allocate{{.Host = Host.Begin,
                      .HostBase = Host.Begin,
                      .Target = Target,
                      .Size = Host.Size,
                      .Name = Name,
                      .Device = static_cast<std::int16_t>(Number),
                      .From = Origin::DeclareTarget,
                      .Watched = Watch::Contents,
                      .Calls = Calls}});
  }
  return FoundAll;
}

/// A construct waits until its device's images are ready. Any other call can
/// come while another thread is still loading one, and so may have to look
/// again.
void addNewGlobals(int Number, bool AreImagesReady) {
  if (!inRange(Number))
    return;
  const unsigned Loaded = Images[Number].Loaded;
  if (Loaded != Images[Number].WithGlobalsAdded &&
      (addGlobals(Number) || AreImagesReady))
    Images[Number].WithGlobalsAdded = Loaded;
}

/// The runtime numbers AMD's GPUs in HSA's order, but may leave out those of an
/// architecture that the program has no image for.
int countDevicesBefore(int Number, const std::string &Name) {
  const auto Tables = state().Tables.lock();
  int Count = 0;
  for (int Earlier = 0; Earlier < std::min(Number, Tables->deviceCount());
       ++Earlier)
    Count += Tables->deviceName(Earlier) == Name;
  return Count;
}

} // namespace

void deviceInitialized(int Number, std::string_view Architecture) {
  if (!inRange(Number))
    return;
  State &Run = state();
  Device Properties{.IsCpu = Architecture.starts_with("generic"),
                    .TranslatesIndirectCalls =
                        has(Quirk::TranslatesIndirectCalls)};
  std::string Name(Properties.IsCpu ? "CPU" : Architecture);
  if (const auto Ordinal = Architecture.starts_with("sm_") ? currentCudaDevice()
                                                           : std::nullopt) {
    Properties.Api = Vendor::Cuda;
    Properties.Ordinal = static_cast<std::int16_t>(*Ordinal);
    Properties.Backend = makeCudaBackend(*Ordinal).release();

    Name = Properties.Backend->deviceName();
  } else if (Architecture.starts_with("gfx")) {
    if (const auto Index =
            findHsaGpu(Architecture.substr(0, Architecture.find(':')),
                       countDevicesBefore(Number, Name))) {
      Properties.Api = Vendor::Hip;
      Properties.Ordinal = static_cast<std::int16_t>(hipOrdinalOf(*Index));
      Properties.Backend =
          makeHsaBackend(*Index, makeHipBackend(Properties.Ordinal)).release();
    }
  }
  Properties.ReadsPageableMemory =
      Properties.Backend && Properties.Backend->readsPageableMemory();
  publish(DeviceInit{Number, Name, Properties});
  if (!Properties.IsCpu && !Properties.Backend)
    Run.noteSkippedCheck({SkipReason::NoBackend, Name});
}

void deviceFinalized(int Number) {
  publish(DeviceFinalize{Number, state().ownsMappings()});
  if (inRange(Number))
    Images[Number].WithGlobalsAdded = Images[Number].Loaded.load();
}

void imageLoaded(int Number, std::span<const std::byte> Image) {
  if (!inRange(Number))
    return;
  ++Images[Number].Loaded;
  // The CPU device has just loaded its image from a temporary file.
  if (const auto Code = codeOfNewestCopyOf(Image))
    publish(CpuImageLoad{Number, Code->Path, Code->Range});
}

void binaryRegistered() {
  const bool Shared = lockTheOnly<Catalog>()->requiresSharedMemory();
  const std::vector<DeviceImage> Registered = lockTheOnly<Catalog>()->images();
  std::uint32_t LargestFrame = 0;
  for (const DeviceImage &Image : Registered)
    LargestFrame = std::max(LargestFrame, Image.LargestFrameOfOpenStack);
  publish(BinaryRegister{
      Shared, std::ranges::any_of(Registered, &DeviceImage::Allocates),
      std::ranges::any_of(Registered, &DeviceImage::MayAccessBytes),
      LargestFrame});
}

void prepareDevice(int Number) { addNewGlobals(Number, true); }

void refreshGlobals() {
  const int Count = state().Tables.lock()->deviceCount();
  for (int Number = 0; Number < Count; ++Number)
    addNewGlobals(Number, false);
}

} // namespace ompxray
