#include "frontends/native/Native.h"

#include "runtime/State.h"
#include "support/Hash.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"
#include "symbols/VendorCode.h"

#include <set>
#include <utility>

namespace ompxray {
namespace {

std::atomic<unsigned> HandleGeneration = 0;

struct Launcher {
  /// Null for a kernel that cannot be checked.
  std::unordered_map<const void *, const NativeSignature *> Signatures;
  unsigned Generation = 0;
  Construct Current;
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
      std::make_unique<NativeSignature>(state().Program, std::move(Kernel));
  return *All->lock()->try_emplace(Wanted, std::move(New)).first->second;
}

const NativeSignature *signatureOf(NativeKernel Kernel, const void *Handle) {
  State &Run = state();
  const char *Api = nameOf(Kernel.Api);
  if (std::ranges::any_of(currentStack(), isInVendorLibrary)) {
    Run.noteSkippedCheck({SkipReason::VendorKernels, Api});
    return nullptr;
  }
  const Skip WhyNoLayout = Kernel.WhyNoLayout;
  const NativeSignature &Found = intern(std::move(Kernel), Handle);
  if (!Found.isKnown())
    Run.noteSkippedCheck(WhyNoLayout);
  if (Found.hasUntypedObjects())
    Run.noteSkippedCheck({SkipReason::UntypedNativeArguments, Api});
  return Found.isKnown() ? &Found : nullptr;
}

void publishLaunch(const NativeSignature &Kernel, Construct &C) {
  State &Run = state();
  Run.Tables.lock()->stamp(C.L);
  Run.Report.countLaunch();
  C.L.LacksNames = Kernel.lacksNames();
  publish(ArgumentsReady{C});
  publish(LaunchBegin{C});
  publish(LaunchEnd{C.L});
}

} // namespace

bool checksNativeCalls() {
  State &Run = state();
  if (!Run.SawNativeCode.load(std::memory_order_relaxed) &&
      !Run.SawNativeCode.exchange(true) && !Run.Chosen.Native)
    Run.noteSkippedCheck({SkipReason::NativeOff});
  return Run.isTracking() && Run.Chosen.Native;
}

int deviceNumberOf(const NativeRuntime &Runtime, int Ordinal) {
  int Number = 0;
  {
    const auto Tables = state().Tables.lock();
    Number = Tables->numberOf(Runtime.Api, Ordinal);
    if (Tables->hasDevice(Number))
      return Number;
  }
  DeviceBackend *Backend = Runtime.MakeBackend(Ordinal).release();
  publish(DeviceInit{
      Number,
      Backend ? Backend->deviceName() : "GPU",
      {.Backend = Backend,
       .Api = Runtime.Api,
       .Ordinal = static_cast<std::int16_t>(Ordinal),
       .ReadsPageableMemory = Backend && Backend->readsPageableMemory()}});
  return Number;
}

// OpenMP pools its memory, so its own events tell that story better.
void nativeAllocated(NativeAllocation New) {
  if (isInsideOpenMp() || !New.Range.Size)
    return;
  New.AllocatedAt = callingSite(New.Api);
  publish(NativeAllocate{New});
}

void nativeFreed(Vendor Api, AddressRange Range) {
  std::optional<NativeAllocation> Block;
  if (const auto Tables = state().Tables.lock();
      const auto *Live = Tables->natives().find(Range.Begin))
    Block = *Live;
  if (Block)
    publish(NativeFree{*Block, Range, callingSite(Api)});
}

void nativeLaunching(const NativeRuntime &Runtime, const void *Handle,
                     NativeArguments Raw) {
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
    Entry->second = signatureOf(Runtime.DescribeKernel(Handle), Handle);

  Launch &L = Thread.Current.L;
  if (const NativeSignature *Kernel = Entry->second;
      Kernel && Kernel->decode(Raw, L)) {
    L.DeviceNumber =
        deviceNumberOf(Runtime, Runtime.CurrentDevice().value_or(0));
    publishLaunch(*Kernel, Thread.Current);
  } else {
    if (Kernel)
      Run.noteSkippedCheck(
          {SkipReason::ArgumentsDoNotFit, nameOf(Runtime.Api)});
    Run.Report.countUncheckedLaunch();
  }
  Thread.Busy = false;
}

void forgetKernelHandles() { ++HandleGeneration; }

} // namespace ompxray
