#include "frontends/libgomp/CpuDevice.h"

#include "frontends/libgomp/Declared.h"
#include "frontends/libgomp/OpenConstruct.h"

#include <cstring>

namespace ompxray::gomp {
namespace {

/// The access checks write these.
constinit std::array<const layout::Table *, CpuDeviceCount> Tables{};

constinit Original<void(int, void (*)(void *), std::size_t, void **,
                        std::size_t *, unsigned short *, unsigned, void **,
                        void **)>
    RunTarget{"GOMP_target_ext"};
constinit Original<void(int)> SetThreadCount{"omp_set_num_threads"};

void *allocateOnCpu(std::size_t Size) {
  // An overrun by code that was not rebuilt then spares the allocator.
  constexpr std::size_t Slack = 64;
  void *Block = std::malloc(Size + Slack); // NOLINT(*-no-malloc)
  TheHostHeap.markOnDevice(addressOf(Block));
  return Block;
}

struct OpenMpKernel {
  KernelContext Context;
  void (*Body)(void *);
  void *Data;
};

/// A rebuilt kernel's loops are judged by their iterations, so one thread shows
/// all races, and the same ones on every machine.
void runAsInitialThread(void *Given) {
  const auto &[Context, Body, Data] = *static_cast<OpenMpKernel *>(Given);
  if (hasRebuiltUnits())
    SetThreadCount(1);
  runInKernel(Context, Body, Data);
}

KernelContext contextOn(int Number) { return {Number, Tables[Number], true}; }

std::uintptr_t propertyOfCpu(int Property) {
  constexpr int Memory = 1, FreeMemory = 2, Name = 0x10001, Vendor = 0x10002;
  if (Property == Memory || Property == FreeMemory)
    return sysconf(Property == Memory ? _SC_PHYS_PAGES : _SC_AVPHYS_PAGES) *
           sysconf(_SC_PAGESIZE);
  return Property == Name     ? addressOf("CPU")
         : Property >= Vendor ? addressOf("ompxray")
                              : 0;
}

} // namespace

void runInKernel(const KernelContext &Context, void (*Body)(void *),
                 void *Data) {
  const HostHeap::DeviceScope Allocating;
  const KernelContext *Outer = std::exchange(RunningKernel, &Context);
  if (const auto Surround = RunWithHooks.load())
    Surround(Context, Body, Data);
  else
    Body(Data);
  RunningKernel = Outer;
}

void announceCpuDevice(int Number) {
  if (!hasRebuiltUnits())
    return;
  publish(BinaryRegister{false, true, hasByteAccesses()});
  publish(RebuiltImageLoad{
      Number, addressOf(static_cast<const void *>(&Tables[Number]))});
}

std::uintptr_t callCpuDevice(PluginCall Call) {
  using enum PluginFunction;
  switch (Call.Function) {
  case alloc:
    return addressOf(allocateOnCpu(Call.Arguments[1]));
  case free:
    std::free(Call.pointerAt(1)); // NOLINT(*-no-malloc)
    return 1;
  case host2dev:
  case dev2host:
  case dev2dev:
  case openacc_async_host2dev:
  case openacc_async_dev2host:
  case openacc_async_dev2dev:
    std::memmove(Call.pointerAt(1), Call.pointerAt(2), Call.Arguments[3]);
    return 1;
  case memset:
    std::memset(Call.pointerAt(1), Call.intAt(2), Call.Arguments[3]);
    return 1;
  case load_image:
    return loadDeclaredVariables(Call.intAt(0), Call.pointerAt(2),
                                 *Call.pointerAt<AddressPair *>(3),
                                 allocateOnCpu);
  case run: {
    // As for its host fallback, libgomp then hides the host's teams and tasks.
    OpenMpKernel Kernel{contextOn(Call.intAt(0)),
                        Call.pointerAt<void(void *)>(1), Call.pointerAt(2)};
    RunTarget(KeptOnHost, runAsInitialThread, 0UL,
              reinterpret_cast<void **>(&Kernel), nullptr, nullptr, 0U, nullptr,
              Call.pointerAt<void *>(3));
    return 0;
  }
  case openacc_exec:
  case openacc_async_exec:
    runInKernel(contextOn(deviceFor(Model::OpenAcc, DefaultDevice).value_or(0)),
                Call.pointerAt<void(void *)>(0), Call.pointerAt(3));
    return 0;
  case openacc_get_property:
    return propertyOfCpu(Call.intAt(1));
  case openacc_cuda_get_current_device:
  case openacc_cuda_get_current_context:
  case openacc_cuda_get_stream:
    return 0;
  default:
    // True, or a handle that nothing reads.
    return 1;
  }
}

} // namespace ompxray::gomp
