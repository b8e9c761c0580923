#include "omp/Devices.h"

#include "Layout.h"
#include "access/Events.h"
#include "model/HostHeap.h"
#include "omp/Catalog.h"
#include "omp/Libomptarget.h"
#include "runtime/FrontEnds.h"
#include "runtime/Lifetimes.h"
#include "runtime/Tracing.h"
#include "support/LoadedObjects.h"

#include <fmt/format.h>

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
  access::deviceInUse(Number);
  const std::vector<Global> Globals = catalog().lock()->globals();
  for (const auto &[Host, Name] : Globals) {
    const Address Target = runtimeMappedAddress(Host.Begin, Number);
    FoundAll &= Target != 0;
    if (!Target)
      continue;
    if (Name->Name == layout::TableName) {
      access::imageFound(Number, Target);
      continue;
    }
    const Allocation Global{.Host = Host.Begin,
                            .HostBase = Host.Begin,
                            .Target = Target,
                            .Size = Host.Size,
                            .Name = Name,
                            .Device = static_cast<std::int16_t>(Number),
                            .From = Origin::DeclareTarget,
                            .Watched = Watch::Contents};
    if (state().Ctx.Tables.lock()->addUnlessPresent(Global)) {
      access::added(Global);
      trace::added(Global);
    }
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

} // namespace

void deviceInitialized(int Number, std::string_view Architecture) {
  if (!inRange(Number))
    return;
  State &Run = state();
  Device Properties{.IsCpu = Architecture.starts_with("generic")};
  std::string Name(Properties.IsCpu ? "CPU" : Architecture);
  if (const auto Ordinal = Architecture.starts_with("sm_") ? currentCudaDevice()
                                                           : std::nullopt) {
    Properties.Api = Vendor::Cuda;
    Properties.Ordinal = static_cast<std::int16_t>(*Ordinal);
    Properties.Oracle = makeCudaOracle(*Ordinal).release();
    Properties.OwnMemory = makeCudaMemory().release();
    Name = Properties.Oracle->deviceName();
  } else if (Architecture.starts_with("gfx")) {
    // Both runtimes take their GPUs from HSA, in its order.
    const auto Tables = Run.Ctx.Tables.lock();
    for (int Earlier = 0; Earlier < std::min(Number, Tables->deviceCount());
         ++Earlier)
      if (Tables->device(Earlier).Api == Vendor::Hip)
        ++Properties.Ordinal;
    Properties.Api = Vendor::Hip;
    Properties.Oracle = makeHipOracle(Properties.Ordinal).release();
  }
  Properties.ReadsPageableMemory =
      Properties.Oracle && Properties.Oracle->readsPageableMemory();
  Run.Ctx.Tables.lock()->addDevice(Number, Name, Properties);
  trace::deviceAdded(Number, Name);
  if (!Properties.IsCpu && !Properties.Oracle)
    Run.Report.noteSkippedCheck(
        "heap pointers",
        fmt::format("on {}, ompxray cannot tell them from the vendor's own "
                    "device memory, so they are only notes",
                    Name),
        Gap::Expected);
}

void deviceFinalized(int Number) {
  reportLeaks(Number);
  access::deviceFinalized(Number);
  const auto Tables = state().Ctx.Tables.lock();
  if (!Tables->hasDevice(Number))
    return;
  Tables->clearDevice(Number);
  // The runtime shuts all its devices down together.
  TheHostHeap.forgetKernelCode();
  Images[Number].WithGlobalsAdded = Images[Number].Loaded.load();
}

void imageLoaded(int Number) {
  if (!inRange(Number))
    return;
  ++Images[Number].Loaded;
  // The CPU device has just loaded its image from a temporary file.
  const std::vector<std::string> Libraries = loadedLibraries();
  const auto Newest = std::find_if(
      Libraries.rbegin(), Libraries.rend(), [](const std::string &Path) {
        return Path.find("/tmpfile_") != std::string::npos;
      });
  if (Newest == Libraries.rend())
    return;
  const AddressRange Code = codeOfLibrary(*Newest);
  const auto Tables = state().Ctx.Tables.lock();
  if (!Tables->hasDevice(Number) || !Tables->device(Number).IsCpu)
    return;
  Tables->addCpuImage(*Newest, Number);
  if (Tables->device(Number).KernelsAllocate)
    TheHostHeap.addKernelCode(Code);
}

void binaryRegistered() {
  const bool Shared = catalog().lock()->requiresSharedMemory();
  const std::vector<DeviceImage> Registered = catalog().lock()->images();
  const bool Allocates =
      std::ranges::any_of(Registered, &DeviceImage::Allocates);
  access::imageRegistered(
      std::ranges::any_of(Registered, &DeviceImage::MayAccessBytes));
  const auto Tables = state().Ctx.Tables.lock();
  for (int Number = 0; Number < Tables->deviceCount(); ++Number) {
    Device &Each = Tables->device(Number);
    Each.SkipsMaps |= Shared;
    Each.KernelsAllocate = Allocates;
  }
}

void prepareDevice(int Number) { addNewGlobals(Number, true); }

void refreshGlobals() {
  const int Count = state().Ctx.Tables.lock()->deviceCount();
  for (int Number = 0; Number < Count; ++Number)
    addNewGlobals(Number, false);
}

} // namespace ompxray
