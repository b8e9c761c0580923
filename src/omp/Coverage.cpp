#include "omp/Coverage.h"

#include "omp/Catalog.h"
#include "omp/Libomptarget.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "support/NextSymbol.h"
#include "support/Text.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace ompxray {
namespace {

std::atomic<bool> ToolIsRunning = false;

bool environmentSays(const char *Name, std::string_view Value) {
  const char *Text = std::getenv(Name);
  return Text && lowercase(Text) == Value;
}

std::string whyNoDevice() {
  std::set<std::string> Targets;
  for (const DeviceImage &Image : catalog().lock()->images()) {
    if (Image.HasCuda13Format && runtimeMajorVersion() == 19)
      return "the GPU image comes from CUDA 13's ptxas, whose format "
             "libomptarget 19 rejects; build with CUDA 12";
    Targets.insert(Image.Target.empty() ? "bitcode" : Image.Target);
  }
  return fmt::format("the runtime has no device that accepts the program's "
                     "images ({}); compare --offload-arch with the hardware",
                     fmt::join(Targets, ", "));
}

std::string whyOnHost() {
  if (environmentSays("OMP_TARGET_OFFLOAD", "disabled"))
    return "OMP_TARGET_OFFLOAD is disabled";
  if (runtimeDeviceCount() == 0)
    return whyNoDevice();
  return "host fallback: the program chose the host device, or the device has "
         "no image for the kernel";
}

} // namespace

void toolStarted() { ToolIsRunning = true; }

void ensureLibompName() {
  if (dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD))
    return;
  void *Connect = findNextSymbol("ompt_libomp_connect");
  const std::filesystem::path Alias =
      std::filesystem::weakly_canonical(ownObjectPath()).parent_path() /
      OMPXRAY_ALIAS_FILE;
  if (void *Library = Connect ? dlopen(Alias.c_str(), RTLD_LAZY) : nullptr)
    *static_cast<void **>(dlsym(Library, "OmpxrayRealConnect")) = Connect;
}

void verifyEventsArrive() {
  State &Run = state();
  if (runtimeDeviceCount() == 0) {
    // Said now: with OMP_TARGET_OFFLOAD=mandatory the runtime soon aborts.
    Run.Report.noticeOnce("no offload device: " + whyOnHost());
  } else if (!ToolIsRunning) {
    Run.stopTracking(environmentSays("OMP_TOOL", "disabled")
                         ? "OMP_TOOL is disabled, and ompxray needs OMPT"
                         : "OMPT is unavailable: another OpenMP tool came "
                           "first, or libomp was built without it");
  } else if (Run.Ctx.Tables.lock()->deviceCount() == 0) {
    Run.stopTracking(
        "OMPT is unavailable: libomptarget sends no device events");
  }
}

void launchFellBack() {
  state().Report.noteSkippedCheck("launches that ran on the host", whyOnHost());
}

} // namespace ompxray
