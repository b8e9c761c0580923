#include "frontends/libgomp/Plugin.h"

#include "frontends/cuda/Cuda.h"
#include "frontends/libgomp/CpuDevice.h"
#include "frontends/libgomp/Declared.h"
#include "frontends/libgomp/OpenConstruct.h"
#include "frontends/libomptarget/DataOperations.h"
#include "model/Constants.h"
#include "support/LoadedObjects.h"
#include "support/Text.h"

#include <dlfcn.h>
#include <link.h>

namespace ompxray::gomp {
namespace {

using enum PluginFunction;
using Word = std::uintptr_t;

constexpr const char *NvidiaPlugin = "libgomp-plugin-nvptx.so.1";
constexpr std::array PluginNames{
#define OMPXRAY_PLUGIN_FUNCTION(Name) "GOMP_OFFLOAD_" #Name,
#include "frontends/libgomp/PluginFunctions.def"
};

struct Offer {
  /// Of the real plugin; empty if there is none.
  std::string GpuPluginPath;
  /// All null unless it serves the program.
  std::array<Word (*)(Word, Word, Word, Word, Word, Word, Word),
             PluginNames.size()>
      OfGpu{};
  std::atomic<bool> HasGpuImage = false, WasAsked = false;
  std::atomic<int> DeviceCount = 0;
  /// A bit for each.
  std::atomic<unsigned> StartedDevices = 0;
  std::optional<SkipReason> Refusal;
};

Offer &offer() {
  static Offer &Only = *new Offer;
  return Only;
}

Word callDevice(PluginCall Call) {
  if (offersCpu())
    return callCpuDevice(Call);
  const Word *Given = Call.Arguments;
  const auto Real = offer().OfGpu[static_cast<std::size_t>(Call.Function)];
  return Real ? Real(Given[0], Given[1], Given[2], Given[3], Given[4], Given[5],
                     Given[6])
              : 0;
}

/// Work in a queue is finished at once, since the checks need its end. They
/// judge by the order that the program has asked for.
Word finishInQueue(PluginCall Call, int QueueArgument) {
  const Word Result = callDevice(Call);
  const std::array<Word, 7> Queue{Call.Arguments[QueueArgument]};
  callDevice({openacc_async_synchronize, Queue.data()});
  return Result;
}

/// Rebuilt kernels call the library, so only the CPU device can run them.
int chooseDevices(PluginCall Call) {
  Offer &Own = offer();
  Own.WasAsked = true;
  if (void *Real =
          Own.HasGpuImage && !hasRebuiltUnits() && !Own.GpuPluginPath.empty()
              ? dlopen(Own.GpuPluginPath.c_str(), RTLD_LAZY)
              : nullptr) {
    for (std::size_t Index = 0; Index < PluginNames.size(); ++Index)
      Own.OfGpu[Index] = reinterpret_cast<decltype(Own.OfGpu)::value_type>(
          dlsym(Real, PluginNames[Index]));
    if (const int Count = static_cast<int>(callDevice(Call)); Count > 0)
      return Own.DeviceCount = Count;
    Own.OfGpu = {};
  }
  constexpr unsigned RequiresUnifiedAddress = 0x10;
  if (pluginVersion() > 1 && (Call.intAt(0) & ~RequiresUnifiedAddress))
    Own.Refusal = SkipReason::LibgompRequirement;
  else if (hasUnknownDeclaredVariables())
    Own.Refusal = SkipReason::DeclaredVariablesNotRebuilt;
  return Own.DeviceCount = Own.Refusal ? 0 : CpuDeviceCount;
}

void announceDevice(int Number) {
  Device Properties{.IsCpu = offersCpu(), .KernelsAllocate = true};
  std::string Name = "CPU";
  if (const auto Ordinal = offersCpu() ? std::nullopt : currentCudaDevice()) {
    Properties.Api = Vendor::Cuda;
    Properties.Ordinal = static_cast<std::int16_t>(*Ordinal);
    Properties.Backend = makeCudaBackend(*Ordinal).release();
    Properties.ReadsPageableMemory = Properties.Backend->readsPageableMemory();
    Name = Properties.Backend->deviceName();
  }
  state().SawOffloadCode = true;
  publish(DeviceInit{Number, Name, Properties});
  offer().StartedDevices |= 1U << Number;
  if (offersCpu())
    announceCpuDevice(Number);
}

Word allocate(PluginCall Call) {
  const OperationTimer Timer;
  const Word Begin = callDevice(Call);
  if (OpenConstruct *Open = OpenConstruct::current())
    Open->blockAllocated({Begin, Call.Arguments[1]}, Timer.elapsed());
  else if (Begin)
    whileTracking([&] {
      Timer.publishTime();
      publishAllocation(0, {Begin, Call.Arguments[1]}, Call.intAt(0));
    });
  return Begin;
}

Word release(PluginCall Call) {
  if (OpenConstruct *Open = OpenConstruct::current()) {
    Open->keepUntilClosed(Call.Arguments[1]);
    return 1;
  }
  whileTracking([&] { publishRelease(Call.Arguments[1], Call.intAt(0)); });
  return callDevice(Call);
}

/// Each kind of copy has the device, the destination, the source and the size.
Word copy(PluginCall Call, bool ToDevice, bool FromDevice, bool IsQueued) {
  const int Number = Call.intAt(0);
  const Word Into = Call.Arguments[1], From = Call.Arguments[2],
             Size = Call.Arguments[3];
  bool IsKnown = false;
  whileTracking([&] {
    OpenConstruct *Open = OpenConstruct::current();
    IsKnown = !Open || Open->holdsMappedData(ToDevice ? Into : From);
    if (IsKnown && !ToDevice)
      publishCopyBack({{From, Size}, Into, Number});
    else if (IsKnown && FromDevice)
      publishTransfer({{Into, Size}}, Number,
                      CopyBack{{From, Size}, 0, Number});
    else if (IsKnown)
      publishTransfer(
          {{Into, Size}, Open ? Open->lastingSource({Into, Size}, From) : From},
          Number, stagedAt(From));
  });
  const OperationTimer Timer;
  // A check has reported it.
  const bool WouldCrash = !ToDevice && offersCpu() && isConstant(Into);
  const Word Result = WouldCrash ? 1
                      : IsQueued ? finishInQueue(Call, 4)
                                 : callDevice(Call);
  whileTracking([&] {
    if (!IsKnown)
      return OpenConstruct::current()->filledNewBlock(Timer.elapsed());
    Timer.publishTime();
    publish(CopyEnd{Number});
  });
  return Result;
}

Word launch(PluginCall Call) {
  OpenConstruct *Open = OpenConstruct::current();
  const auto Run = [Call] {
    return Call.Function == openacc_async_exec ? finishInQueue(Call, 6)
                                               : callDevice(Call);
  };
  if (!Open)
    return Run();
  Open->kernelStarting();
  const Word Result = Run();
  Open->kernelEnded();
  return Result;
}

Word dispatch(int Function, const Word *Arguments) {
  const PluginCall Call{static_cast<PluginFunction>(Function), Arguments};
  switch (Call.Function) {
  case version:
    return pluginVersion();
  case get_name:
    return addressOf("nvptx");
  case get_type:
    return NvidiaType;
  case get_num_devices:
    return chooseDevices(Call);
  case get_caps: {
    // libgomp asks before it asks for devices, and so before they are chosen.
    constexpr Word RunsHostCode = 2, OpenMpAndOpenAcc = 4 | 8;
    const std::array<Word, 7> NoRequirements{};
    chooseDevices({get_num_devices, NoRequirements.data()});
    return OpenMpAndOpenAcc | (offersCpu() ? RunsHostCode : 0);
  }
  case init_device: {
    const Word Started = callDevice(Call);
    if (Started & 0xff)
      runGuarded([&] { announceDevice(Call.intAt(0)); });
    return Started;
  }
  case fini_device:
    runGuarded([&] {
      OpenConstruct *Open = OpenConstruct::current();
      if (Open)
        Open->abandon();
      publish(DeviceFinalize{Call.intAt(0), !Open && state().ownsMappings()});
    });
    return callDevice(Call);
  case load_image: {
    const Word Count = callDevice(Call);
    runGuarded([&] {
      announceDeclaredVariables(Call.intAt(0), Call.pointerAt(2),
                                *Call.pointerAt<const AddressPair *>(3));
    });
    return Count;
  }
  case alloc:
    return allocate(Call);
  case free:
    return release(Call);
  case host2dev:
  case openacc_async_host2dev:
    return copy(Call, true, false, Call.Function != host2dev);
  case dev2host:
  case openacc_async_dev2host:
    return copy(Call, false, true, Call.Function != dev2host);
  case dev2dev:
  case openacc_async_dev2dev:
    return copy(Call, true, true, Call.Function != dev2dev);
  case run:
  case openacc_exec:
  case openacc_async_exec:
    return launch(Call);
  case openacc_async_queue_callback:
    Call.pointerAt<void(void *)>(1)(Call.pointerAt(2));
    return 0;
  default:
    return callDevice(Call);
  }
}

/// A library that is loaded answers to its name before any file does, so the
/// real plugin must be found first, and unloaded again.
bool loadStandIn() {
  if (void *Real = dlopen(NvidiaPlugin, RTLD_LAZY)) {
    const link_map *Loaded = nullptr;
    dlinfo(Real, RTLD_DI_LINKMAP, static_cast<void *>(&Loaded));
    offer().GpuPluginPath = Loaded->l_name;
    dlclose(Real);
  }
  void *StandIn =
      dlopen(fileBesideLibrary(OMPXRAY_GOMP_PLUGIN_FILE).c_str(), RTLD_LAZY);
  if (StandIn)
    *static_cast<decltype(&dispatch) *>(dlsym(StandIn, "OmpxrayDispatch")) =
        dispatch;
  return StandIn != nullptr;
}

[[gnu::constructor]] void offerAtLoad() { runGuarded(offerPlugin); }

} // namespace

bool offerPlugin() {
  static constinit std::atomic<bool> IsOffered = false;
  if (!IsOffered && symbolOfLibgomp("GOMP_target_ext")) {
    [[maybe_unused]] static const bool IsLoaded = loadStandIn();
    IsOffered = true;
  }
  return IsOffered;
}

int offeredDeviceCount() { return offer().DeviceCount; }

bool isMappedAnywhere(Address Host) {
  const unsigned Started = offer().StartedDevices;
  const auto Tables = state().Tables.lock();
  for (int Number = 0; Started >> Number; ++Number)
    if ((Started >> Number & 1) && Tables->table(Number).find({Host, 1}))
      return true;
  return false;
}

bool offersCpu() { return !offer().OfGpu[0]; }

void noteGpuImage() { offer().HasGpuImage = true; }

void freeOnDevice(int DeviceNumber, Address Block) {
  const std::array<Word, 7> Arguments{static_cast<Word>(DeviceNumber), Block};
  callDevice({free, Arguments.data()});
}

Skip whyOnHost() {
  if (const char *Choice = std::getenv("OMP_TARGET_OFFLOAD");
      Choice && lowercase(Choice) == "disabled")
    return {SkipReason::OffloadDisabled};
  return {offer().Refusal.value_or(offer().WasAsked
                                       ? SkipReason::HostFallback
                                       : SkipReason::LibgompWithoutPlugins)};
}

} // namespace ompxray::gomp
