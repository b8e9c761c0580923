// Wrappers for the calls that compilers emit for target directives.
#include "checks/access/Modules.h"
#include "frontends/libomptarget/Coverage.h"
#include "frontends/libomptarget/CpuLaunches.h"
#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/libomptarget/RuntimeCall.h"
#include "runtime/CrashHandler.h"
#include "runtime/State.h"

using namespace ompxray;

namespace {

constinit RealFunction<std::int64_t(void *)> ComponentCount{
    "__tgt_mapper_num_components"};

bool canDecode(const abi::KernelArgs &Args) {
  if (Args.Version > abi::KernelArgs::NewestVersion)
    state().noteSkippedCheck({.Reason = SkipReason::NewerArguments,
                              .Detail = std::to_string(Args.Version)});
  else if (Args.has(abi::KernelArgs::CudaStyle))
    state().noteSkippedCheck({SkipReason::CudaStyleLaunch});
  else
    return true;
  state().SawOpaqueLaunch = true;
  return false;
}

template <class Function, class... Dependences>
void runDataDirective(RealFunction<Function> &Real, Operation Kind,
                      Address Caller, abi::Ident *Location, std::int64_t Device,
                      std::int32_t Count, abi::MapArrays Items,
                      Dependences... Ignored) {
  const CallScope Scope;
  runGuarded([&] {
    installCrashHandler();
    Scope->open({Kind, Caller, Location, 0, Items.Names,
                 static_cast<std::uint32_t>(Count)},
                Items);
  });
  Real(Location, Device, Count, Items.Bases, Items.Begins, Items.Sizes,
       Items.Types, Items.Names, Items.Mappers, Ignored...);
  runGuarded([&] { Scope->close(); });
}

} // namespace

int __tgt_target_kernel(abi::Ident *Location, std::int64_t Device,
                        std::int32_t Teams, std::int32_t Threads, void *Kernel,
                        abi::KernelArgs *Args) {
  const Address Caller = OMPXRAY_CALLER;
  const CallScope Scope;
  const Address Frame = addressOf(__builtin_frame_address(0));
  Scope->OnCpu = cpuLaunchFor(Teams, Threads, *Args);
  // The access checks need a kernel's end. Only a helper thread waits for it.
  if (access::isOn() && Args->Version <= abi::KernelArgs::NewestVersion &&
      Args->has(abi::KernelArgs::NoWait))
    Args->Flags &= ~abi::KernelArgs::NoWait;
  runGuarded([&] {
    installCrashHandler();
    state().LatestLaunch.store(Location ? Location->Location : nullptr,
                               std::memory_order_relaxed);
    if (canDecode(*Args))
      Scope->open(
          {Operation::Launch, Caller, Location, addressOf(Kernel),
           Args->Items.Names, Args->Count, Args->endsInLaunchEnvironment()},
          Args->Items,
          {Args->TripCount, Teams, Args->has(abi::KernelArgs::NoWait), Frame});
  });
  const int Failed =
      real::__tgt_target_kernel(Location, Device, Teams, Threads, Kernel, Args);
  runGuarded([&] {
    Scope->close();
    if (!Scope->construct().KernelStarted)
      state().Report.countUncheckedLaunch();
    if (Failed)
      launchFellBack();
  });
  return Failed;
}

#define OMPXRAY_DATA_PARAMETERS                                                \
  abi::Ident *Location, std::int64_t Device, std::int32_t Count, void **Bases, \
      void **Begins, std::int64_t *Sizes, std::int64_t *Types, void **Names,   \
      void **Mappers

#define OMPXRAY_DATA_DIRECTIVE(Blocking, Nowait, Kind)                         \
  void Blocking(OMPXRAY_DATA_PARAMETERS) {                                     \
    runDataDirective(real::Blocking, Kind, OMPXRAY_CALLER, Location, Device,   \
                     Count, {Bases, Begins, Sizes, Types, Names, Mappers});    \
  }                                                                            \
  void Nowait(OMPXRAY_DATA_PARAMETERS, std::int32_t DependCount,               \
              void *Depends, std::int32_t NoAliasCount, void *NoAliases) {     \
    if (access::isOn())                                                        \
      return runDataDirective(real::Blocking, Kind, OMPXRAY_CALLER, Location,  \
                              Device, Count,                                   \
                              {Bases, Begins, Sizes, Types, Names, Mappers});  \
    runDataDirective(real::Nowait, Kind, OMPXRAY_CALLER, Location, Device,     \
                     Count, {Bases, Begins, Sizes, Types, Names, Mappers},     \
                     DependCount, Depends, NoAliasCount, NoAliases);           \
  }

OMPXRAY_DATA_DIRECTIVE(__tgt_target_data_begin_mapper,
                       __tgt_target_data_begin_nowait_mapper, Operation::Enter)
OMPXRAY_DATA_DIRECTIVE(__tgt_target_data_end_mapper,
                       __tgt_target_data_end_nowait_mapper, Operation::Exit)
OMPXRAY_DATA_DIRECTIVE(__tgt_target_data_update_mapper,
                       __tgt_target_data_update_nowait_mapper,
                       Operation::Update)

/// Wrapped only so that an abort inside it is blamed on the nowait kernel.
void __tgt_target_nowait_query(void **Handle) {
  const CallScope Waiting;
  real::__tgt_target_nowait_query(Handle);
}

void __tgt_push_mapper_component(void *Handle, void *Base, void *Begin,
                                 std::int64_t Size, std::int64_t Type,
                                 void *Name) {
  if (RuntimeCall *Open = CallScope::current())
    runGuarded([&] {
      const Variable *Named = lockTheOnly<Catalog>()->variable(Name);
      Open->componentPushed(
          {addressOf(Base),
           {addressOf(Begin), static_cast<std::uint64_t>(Size)},
           static_cast<std::uint64_t>(Type),
           Named},
          ComponentCount(Handle) == 0);
    });
  real::__tgt_push_mapper_component(Handle, Base, Begin, Size, Type, Name);
}
