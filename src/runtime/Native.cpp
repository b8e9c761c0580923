#include "runtime/Native.h"

#include "checks/NativeSignature.h"
#include "runtime/FrontEnds.h"
#include "runtime/Inspection.h"
#include "runtime/Tracing.h"
#include "support/Hash.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"
#include "symbols/VendorCode.h"

#include <fmt/format.h>
#include <set>
#include <utility>

namespace ompxray {
namespace {

std::atomic<unsigned> HandleGeneration = 0;

struct Launcher {
  /// Null for a kernel that cannot be checked.
  std::unordered_map<const void *, const NativeSignature *> Signatures;
  unsigned Generation = 0;
  Activity Current;
  /// The finding callback may launch a kernel itself.
  bool Busy = false;
};

/// Left as addresses, so that a run without findings reads no debug
/// information.
const Site *callingSite(Vendor Api) {
  static auto *const Sites = new Guarded<std::set<Site>>;
  Site Here{.Api = Api, .Stack = currentStack()};
  return &*Sites->lock()->insert(std::move(Here)).first;
}

/// Signatures are never freed. A name is not enough to tell kernels apart:
/// static ones in two files can share it.
const NativeSignature &intern(NativeKernel Kernel, const void *Handle) {
  using Key = std::tuple<const void *, std::string, std::size_t>;
  static auto *const All =
      new Guarded<std::map<Key, std::unique_ptr<NativeSignature>>>;
  Key Wanted{Handle, Kernel.LinkerName, 0};
  for (const ParameterSlot Slot : Kernel.Layout.value_or(ParameterLayout{}))
    std::get<2>(Wanted) = hashOf(std::get<2>(Wanted), Slot.Offset, Slot.Size);
  if (const auto Known = All->lock(); Known->contains(Wanted))
    return *Known->at(Wanted);
  auto New =
      std::make_unique<NativeSignature>(state().Ctx.Program, std::move(Kernel));
  return *All->lock()->try_emplace(Wanted, std::move(New)).first->second;
}

const NativeSignature *signatureOf(NativeKernel Kernel, const void *Handle) {
  Reporter &Report = state().Report;
  const char *Api = nameOf(Kernel.Api);
  if (std::ranges::any_of(currentStack(), isInVendorLibrary)) {
    Report.noteSkippedCheck(
        fmt::format("the kernels of {}'s own libraries", Api),
        "they pass host pointers on purpose", Gap::Expected);
    return nullptr;
  }
  const std::string Reason = Kernel.WhyNoLayout;
  const NativeSignature &Found = intern(std::move(Kernel), Handle);
  if (!Found.isKnown())
    Report.noteSkippedCheck(
        fmt::format("{} kernels without debug information", Api), Reason);
  if (Found.hasUntypedObjects())
    Report.noteSkippedCheck(
        fmt::format("pointers inside some arguments of {} kernels", Api),
        "without -g, structs are skipped and lambdas only guessed at",
        Gap::Expected);
  return Found.isKnown() ? &Found : nullptr;
}

void inspectLaunch(const NativeSignature &Kernel, Activity &Current) {
  Current.BadPointers.clear();
  inspectTyped(Current);
  if (Kernel.lacksNames() &&
      std::ranges::count(Current.BadPointers, Downgrade::None,
                         &BadPointer::Reason))
    state().Report.noticeOnce(
        "hint: nvcc keeps the names of arguments and captures only with -G");
}

} // namespace

bool checksNativeCalls() {
  State &Run = state();
  if (!Run.SawNativeCode.load(std::memory_order_relaxed) &&
      !Run.SawNativeCode.exchange(true) && !Run.Report.options().Native)
    Run.Report.noteSkippedCheck("CUDA and HIP launches",
                                "the native option is off", Gap::Expected);
  return Run.isTracking() && Run.Report.options().Native;
}

int deviceNumberOf(Vendor Api, int Ordinal) {
  Guarded<DeviceTables> &Tables = state().Ctx.Tables;
  int Number = 0;
  {
    const auto Known = Tables.lock();
    Number = Known->numberOf(Api, Ordinal);
    if (Known->hasDevice(Number))
      return Number;
  }
  const MemoryOracle *Oracle =
      (Api == Vendor::Cuda ? makeCudaOracle(Ordinal) : makeHipOracle(Ordinal))
          .release();
  const std::string Name = Oracle ? Oracle->deviceName() : "GPU";
  const Device Properties{.Oracle = Oracle,
                          .Api = Api,
                          .Ordinal = static_cast<std::int16_t>(Ordinal),
                          .ReadsPageableMemory =
                              Oracle && Oracle->readsPageableMemory()};
  Tables.lock()->addDevice(Number, Name, Properties);
  trace::deviceAdded(Number, Name);
  return Number;
}

// OpenMP pools its memory, so its own events tell that story better.
void nativeAllocated(NativeAllocation New) {
  if (isInsideOpenMp() || !New.Range.Size)
    return;
  New.AllocatedAt = callingSite(New.Api);
  state().Ctx.Tables.lock()->addNative(New);
  trace::added(New);
}

void nativeFreed(Vendor Api, AddressRange Range) {
  std::optional<NativeAllocation> Block;
  if (const auto Tables = state().Ctx.Tables.lock();
      const auto *Live = Tables->natives().find(Range.Begin))
    Block = *Live;
  if (!Block)
    return;
  trace::releasing(*Block);
  const Site *Where = callingSite(Api);
  state().Ctx.Tables.lock()->releaseNative(Range, Where);
}

void nativeLaunching(Vendor Api, int Ordinal, const void *Handle,
                     NativeArguments Raw,
                     NativeKernel (*Describe)(const void *Handle)) {
  State &Run = state();
  Launcher &Thread = ThreadLocal<Launcher>::get();
  if (std::exchange(Thread.Busy, true))
    return Run.Report.countUncheckedLaunch();
  registerThisThread();
  if (const unsigned Now = HandleGeneration;
      std::exchange(Thread.Generation, Now) != Now)
    Thread.Signatures.clear();
  const auto [Entry, IsNew] = Thread.Signatures.try_emplace(Handle);
  if (IsNew)
    Entry->second = signatureOf(Describe(Handle), Handle);

  Launch &L = Thread.Current.L;
  if (const NativeSignature *Kernel = Entry->second;
      Kernel && Kernel->decode(Raw, L)) {
    L.DeviceNumber = deviceNumberOf(Api, Ordinal);
    Run.Ctx.Tables.lock()->stamp(L);
    Run.Report.countLaunch();
    inspectLaunch(*Kernel, Thread.Current);
    trace::kernelStarting(L);
    trace::spanEnded(L.DeviceNumber);
  } else {
    if (Kernel)
      Run.Report.noteSkippedCheck(
          fmt::format("some {} launches", nameOf(Api)),
          "their arguments do not match what is known of the kernel");
    Run.Report.countUncheckedLaunch();
  }
  Thread.Busy = false;
}

void forgetKernelHandles() { ++HandleGeneration; }

} // namespace ompxray
