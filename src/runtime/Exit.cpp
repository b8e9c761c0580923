// The summary and the exit status.
#include "runtime/FrontEnds.h"
#include "runtime/Lifetimes.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"

#include <cstdlib>

namespace ompxray {
namespace {

const char *whyNoOffloadCode() {
  if (isLibraryLoaded("libomptarget"))
    return State::BypassedReason;
  if (isLibraryLoaded("libgomp"))
    return "the program uses GCC's libgomp, and ompxray needs LLVM's "
           "libomptarget";
  return "the program has no offload code; build it with --offload-arch or "
         "-fopenmp-targets";
}

/// The status that should replace 0.
int finishRun() {
  const std::string CudaMissed = whyCudaWasMissed();
  if (!stateIfStarted() && CudaMissed.empty() && !isLibraryLoaded("libgomp") &&
      !isLibraryLoaded("libomp.") && !isLibraryLoaded("libomptarget"))
    return 0;
  State &Run = state();
  if (!CudaMissed.empty())
    Run.Report.checkOff("CUDA launches", CudaMissed);
  const bool UsesNative = Run.SawNativeCode || !CudaMissed.empty();
  if (Run.SawOffloadCode) {
    if (const char *Reason = whyHostObjectsAreOff())
      Run.Report.checkOff("the extent and life of host objects", Reason);
  } else if (!UsesNative || isLibraryLoaded("libomptarget")) {
    Run.Report.checkOff(UsesNative ? "OpenMP" : "everything",
                        whyNoOffloadCode());
  }
  reportLeaks(AllDevices);
  Run.Report.summarize();
  return Run.Report.exitStatus();
}

void atExit(int Status, void *) {
  int Replacement = 0;
  shielded([&] { Replacement = finishRun(); });
  // glibc goes on with the remaining handlers, and uses the new status.
  if ((Status & 0xff) == 0 && Replacement != 0)
    std::exit(Replacement);
}

/// Registered before main, so that it runs after every static destructor.
[[gnu::constructor]] void watchExit() { on_exit(atExit, nullptr); }

} // namespace
} // namespace ompxray
