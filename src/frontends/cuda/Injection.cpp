// Has the CUDA driver start us as its tool, and passes its events on.
#include "frontends/cuda/Cuda.h"
#include "frontends/cuda/Driver.h"
#include "frontends/cuda/Launches.h"
#include "frontends/cuda/Modules.h"
#include "frontends/native/Native.h"
#include "runtime/State.h"
#include "runtime/Threads.h"
#include "support/LoadedObjects.h"

#include <filesystem>

namespace ompxray {
namespace {

using namespace cuda;

constexpr const char *InjectionVariable = "CUDA_INJECTION64_PATH";

std::atomic<bool> Injected = false;

void onMemory(std::uint32_t Id, const MemoryEvent &Event) {
  if (Event.Flags &
      (MemoryEvent::OfModule | MemoryEvent::OfPeer | MemoryEvent::Internal))
    return;
  if (Id == DeviceFreed || Id == HostFreed || Id == PoolFreed)
    return nativeFreed(Vendor::Cuda,
                       {Event.Begin, std::max<std::uint64_t>(Event.Size, 1)});
  nativeAllocated({.Range = {Event.Begin, Event.Size},
                   .Kind = Event.Flags & MemoryEvent::Managed
                               ? MemoryKind::Managed
                           : Id == HostAllocated ? MemoryKind::Pinned
                                                 : MemoryKind::Device,
                   .Api = Vendor::Cuda,
                   .Ordinal = std::max(Event.Device, 0),
                   .Pooled = Id == PoolAllocated});
}

void onResource(std::uint32_t Id, const void *Data) {
  if (Id == ContextEnding || Id == ModuleUnloading)
    forgetKernelHandles();
  if (Id == ContextEnding)
    contextEnding(*static_cast<const ContextEvent *>(Data));
  else if (Id == ModuleLoaded)
    moduleLoaded(*static_cast<const ModuleEvent *>(Data));
  else if (Id == ModuleUnloading)
    moduleUnloading(*static_cast<const ModuleEvent *>(Data));
  else if (Id >= DeviceAllocated && Id <= PoolFreed)
    onMemory(Id, *static_cast<const MemoryEvent *>(Data));
}

void onEvent(void *, int Domain, std::uint32_t Id, const void *Data) {
  const auto *Call = static_cast<const DriverCall *>(Data);
  // OpenMP's own launches have been checked, with more to go on.
  if (Domain == DriverCallDomain && (Call->IsExit || isInsideOpenMp()))
    return;
  runGuarded([&] {
    if (!checksNativeCalls())
      return;
    if (Domain == DriverCallDomain)
      launchCalled(Id, *Call);
    else
      onResource(Id, Data);
  });
}

/// Returns why it failed, if it did.
std::optional<SkipReason> subscribe() {
  const Sanitizer *Api = sanitizer();
  if (!Api)
    return SkipReason::NoSanitizerLibrary;
  void *Subscriber = nullptr;
  if (Api->Subscribe(&Subscriber, onEvent, nullptr) != Success)
    return SkipReason::CallbackSlotTaken;
  bool Enabled = true;
  for (std::uint32_t Id = ContextEnding; Id <= PoolFreed; ++Id)
    if (Id == ContextEnding || Id >= ModuleLoaded)
      Enabled &=
          Api->EnableCallback(1, Subscriber, ResourceDomain, Id) == Success;
  // An older library refuses the calls that its driver does not have.
  for (const std::uint32_t Id : launchCallIds())
    Api->EnableCallback(1, Subscriber, DriverCallDomain, Id);
  return Enabled ? std::nullopt : std::optional(SkipReason::SanitizerMismatch);
}

[[gnu::constructor]] void requestAtLoad() { runGuarded(requestCudaInjection); }

} // namespace

void requestCudaInjection() {
  if (!std::getenv(InjectionVariable))
    setenv(InjectionVariable,
           std::filesystem::absolute(ownObjectPath()).c_str(), 0);
}

std::optional<Skip> whyCudaWasMissed() {
  constexpr int NotInitialized = 3, StubLibrary = 34, NoDevice = 100;
  if (Injected || !isLibraryLoaded("libcuda.so") || !driver())
    return {};
  void *Context = nullptr;
  const int Status = driver()->CtxGetCurrent(&Context);
  if (Status == NotInitialized || Status == StubLibrary || Status == NoDevice)
    return {};
  const char *Tool = std::getenv(InjectionVariable);
  if (Tool && !std::filesystem::path(Tool).filename().string().starts_with(
                  "libompxray"))
    return Skip{SkipReason::OtherToolInjected, InjectionVariable, Tool};
  return Skip{SkipReason::CudaStartedFirst};
}

} // namespace ompxray

extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace ompxray;
  runGuarded([] {
    if (Injected.exchange(true) || !checksNativeCalls())
      return;
    if (const auto Failure = subscribe())
      state().noteSkippedCheck({*Failure});
  });
  return 1;
}
