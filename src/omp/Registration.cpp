// Wrappers for the calls that load, unload and configure offload code.
#include "model/HostHeap.h"
#include "omp/Catalog.h"
#include "omp/Coverage.h"
#include "omp/Devices.h"
#include "omp/EntryPoints.h"
#include "omp/Libomptarget.h"
#include "report/TextFormat.h"
#include "runtime/FrontEnds.h"
#include "runtime/State.h"

#include <fmt/format.h>

using namespace ompxray;

void ompxray::abortForMissingRuntime(const char *Symbol) {
  writeToStderr(noticeText(fmt::format(
      "no loaded library defines {}; the linker has probably dropped "
      "libomptarget, so link with -Wl,--no-as-needed",
      Symbol)));
  std::abort();
}

void __tgt_register_lib(abi::BinaryDescriptor *Binary) {
  const HostHeap::RuntimeScope Allocating;
  runGuarded([&] {
    if (!state().SawOffloadCode.exchange(true)) {
      ensureLibompName();
      requestCudaInjection(); // This call can come before our constructors.
    }
    bindLibomptarget(reinterpret_cast<Address>(real::__tgt_register_lib.get()));
    catalog().lock()->addBinary(*Binary);
  });
  real::__tgt_register_lib(Binary);
  runGuarded([] {
    binaryRegistered();
    verifyEventsArrive();
  });
}

void __tgt_unregister_lib(abi::BinaryDescriptor *Binary) {
  real::__tgt_unregister_lib(Binary);
  runGuarded([&] { catalog().lock()->removeBinary(*Binary); });
}

void __tgt_set_info_flag(std::uint32_t Flags) {
  runGuarded([&] { state().InfoFlags = Flags; });
  real::__tgt_set_info_flag(Flags);
}
