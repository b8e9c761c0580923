// Counts the kernels that a program gives to GCC's libgomp, which we cannot
// check, so that fail-unchecked knows of them.
#include "frontends/libomptarget/EntryPoints.h"
#include "runtime/State.h"
#include "support/NextSymbol.h"
#include "support/platform/Processor.h"

using namespace ompxray;

namespace {

/// The first argument of each entry point has this value where an if clause
/// keeps the region on the host. clang calls no runtime at all for that.
constexpr int KeptOnHost = -2;

void *countLibgompKernel(NextSymbol<void()> &Real, int FirstArgument) {
  void (*Next)() = Real.get();
  if (!Next)
    abortForMissingRuntime(Real.name());
  if (FirstArgument != KeptOnHost)
    runGuarded([] {
      state().SawLibgompKernel = true;
      state().Report.countUncheckedLaunch();
    });
  return reinterpret_cast<void *>(Next);
}

} // namespace

#define OMPXRAY_ENTRY_POINT(Name)                                              \
  extern "C" [[gnu::used]] void *ompxrayResolve_##Name(int FirstArgument) {    \
    static constinit NextSymbol<void()> Real(#Name);                           \
    return countLibgompKernel(Real, FirstArgument);                            \
  }                                                                            \
  OMPXRAY_FORWARDER(Name, ompxrayResolve_##Name);
#include "frontends/libgomp/EntryPoints.def"
