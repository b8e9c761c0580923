// Wrappers for the calls that load, unload and configure offload code.
#include "frontends/cuda/Cuda.h"
#include "frontends/libomptarget/Catalog.h"
#include "frontends/libomptarget/Coverage.h"
#include "frontends/libomptarget/Devices.h"
#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/Regions.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "model/HostHeap.h"
#include "report/TextFormat.h"
#include "runtime/State.h"

#include <fmt/format.h>

using namespace ompxray;

void ompxray::abortForMissingRuntime(const char *Symbol) {
  writeToStderr(noticeText(fmt::format(MissingRuntimeNotice, Symbol)));
  std::abort();
}

void __tgt_register_lib(abi::BinaryDescriptor *Binary) {
  const HostHeap::RuntimeScope Allocating;
  runGuarded([&] {
    if (!state().SawOffloadCode.exchange(true)) {
      state().ReadLocation = parseLocation;
      ensureLibompName();
      requestCudaInjection(); // This call can come before our constructors.
    }
    bindLibomptarget();
    verifyRuntimeIsSupported();
    lockTheOnly<Catalog>()->addBinary(*Binary);
    countRegionsOf(*Binary);
  });
  real::__tgt_register_lib(Binary);
  runGuarded([] {
    binaryRegistered();
    verifyEventsArrive();
  });
}

void __tgt_unregister_lib(abi::BinaryDescriptor *Binary) {
  real::__tgt_unregister_lib(Binary);
  runGuarded([&] { lockTheOnly<Catalog>()->removeBinary(*Binary); });
}

void __tgt_set_info_flag(std::uint32_t Flags) {
  runGuarded([&] { state().InfoFlags = Flags; });
  real::__tgt_set_info_flag(Flags);
}
