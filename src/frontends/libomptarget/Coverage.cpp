#include "frontends/libomptarget/Coverage.h"

#include "frontends/Quirks.h"
#include "frontends/libomptarget/Catalog.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "support/NextSymbol.h"
#include "support/Text.h"

#include <dlfcn.h>
#include <fmt/ranges.h>

namespace ompxray {
namespace {

std::atomic<bool> ToolIsRunning = false;

bool environmentSays(const char *Name, std::string_view Value) {
  const char *Text = std::getenv(Name);
  return Text && lowercase(Text) == Value;
}

Skip whyOnHost() {
  if (environmentSays("OMP_TARGET_OFFLOAD", "disabled"))
    return {SkipReason::OffloadDisabled};
  if (runtimeDeviceCount() != 0)
    return {SkipReason::HostFallback};
  std::set<std::string> Targets;
  for (const DeviceImage &Image : lockTheOnly<Catalog>()->images()) {
    if (Image.HasCuda13Format && has(Quirk::RejectsCuda13Images))
      return {SkipReason::Cuda13Image};
    Targets.insert(Image.Target.empty() ? "bitcode" : Image.Target);
  }
  return {.Reason = SkipReason::NoDeviceForImages,
          .Detail = fmt::to_string(fmt::join(Targets, ", "))};
}

} // namespace

void toolStarted() { ToolIsRunning = true; }

void ensureLibompName() {
  if (dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD))
    return;
  void *Connect = findNextSymbol("ompt_libomp_connect");
  const std::string Alias = fileBesideLibrary(OMPXRAY_ALIAS_FILE);
  if (void *Library = Connect ? dlopen(Alias.c_str(), RTLD_LAZY) : nullptr)
    *static_cast<void **>(dlsym(Library, "OmpxrayRealConnect")) = Connect;
}

void verifyRuntimeIsSupported() {
  if (has(Quirk::Unsupported))
    state().stopTracking(
        {.Reason = SkipReason::OldRuntime,
         .Detail = std::to_string(majorVersionOf(Component::Libomptarget))});
}

void verifyEventsArrive() {
  State &Run = state();
  if (!Run.isTracking())
    return;
  if (runtimeDeviceCount() == 0) {
    // Said now: with OMP_TARGET_OFFLOAD=mandatory the runtime soon aborts.
    Run.Report.noticeOnce(
        fmt::format(NoDeviceNotice, explain(Run, whyOnHost()).Reason));
  } else if (!ToolIsRunning) {
    Run.stopTracking({environmentSays("OMP_TOOL", "disabled")
                          ? SkipReason::ToolsDisabled
                          : SkipReason::NoOmpt});
  } else if (Run.Tables.lock()->deviceCount() == 0) {
    Run.stopTracking({SkipReason::NoDeviceEvents});
  }
}

void launchFellBack() { state().noteSkippedCheck(whyOnHost()); }

} // namespace ompxray
