#include "runtime/CrashReport.h"

#include "explain/Crashes.h"
#include "report/TextFormat.h"
#include "runtime/RiskyStep.h"
#include "runtime/State.h"
#include "support/platform/Processor.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// In the program's own code; the runtime's faults are blamed on their
/// construct.
bool faultsOnGpuMemory(const FatalSignal &Signal) {
  return Signal.Number == SIGSEGV && Signal.Info.si_code > 0 && !HoldsOwnLock &&
         !Signal.InterruptsAllocator && !isInsideOpenMp() &&
         state().Tables.lock()->gpuHolding(addressOf(Signal.Info.si_addr));
}

/// Kernels on the CPU device share the heap with the allocator and with us.
bool mayComeFromKernelsDamage(const FatalSignal &Signal) {
  return Signal.InterruptsAllocator && state().Threads.RanCpuKernel;
}

/// Reads nothing on the heap.
Place latestLaunch() {
  const char *Location = state().LatestLaunch;
  return Location ? state().ReadLocation(Location) : Place{};
}

enum class Outcome : std::uint8_t {
  /// A summary would call the run clean.
  NothingToBlame,
  Explained,
  /// Overwritten checks may say nothing, and still not fail.
  Lost,
};

Outcome reportInFull(const FatalSignal &Signal) {
  const unsigned ReportsBefore = state().Report.lateReports();
  const auto Published = [ReportsBefore] {
    return state().Report.lateReports() != ReportsBefore ? Outcome::Explained
                                                         : Outcome::Lost;
  };
  const Fault What{Signal.Number,
                   Signal.Info.si_code > 0 ? addressOf(Signal.Info.si_addr) : 0,
                   interruptedInstruction(Signal.Context)};
  if (faultsOnGpuMemory(Signal)) {
    publish(HostFault{What, faultWasWrite(Signal.Context)});
    return Published();
  }
  if (const std::optional<Construct> Blamed = constructToBlame()) {
    publish(Crash{*Blamed,
                  {Signal.Number, What.Accessed, What.Code,
                   Blamed->KernelStarted, Blamed->IsEarlierLaunch}});
    return Blamed->expectsAbort() ? Outcome::Explained : Published();
  }
  if (mayComeFromKernelsDamage(Signal))
    state().Report.print(
        noticeText(fmt::format(DamagedHeapNotice, phraseOf(latestLaunch()))));
  return Outcome::NothingToBlame;
}

} // namespace

bool isWorthReporting(const FatalSignal &Signal) {
  // Garbage collectors and paging schemes protect pages on purpose, and their
  // handlers resume the program.
  const bool IsRoutine = Signal.Number == SIGSEGV &&
                         Signal.Info.si_code == SEGV_ACCERR && Signal.IsHandled;
  return (!IsRoutine && (mayExplainSignal(Signal.Number) ||
                         mayComeFromKernelsDamage(Signal))) ||
         faultsOnGpuMemory(Signal);
}

// Our own records may be what the kernel has overwritten, so each report needs
// less of them than the one before.
void reportCrash(const FatalSignal &Signal) {
  State &Run = state();
  const auto Try = [&Signal](auto Step) {
    return tryRiskyStep(Signal.Number, Step);
  };
  const unsigned FailuresBefore = Run.OwnFailures;
  Outcome Result = Outcome::Lost;
  if (!Try([&] { Result = reportInFull(Signal); }) || Result == Outcome::Lost ||
      Run.OwnFailures != FailuresBefore) {
    if (!Try([&] {
          Run.Report.reportLate(crashInBrief(Signal.Number, latestLaunch()),
                                {});
        }))
      Try([&Run] {
        Run.Report.noteFinding(Severity::Error);
        writeToStderr(CrashWithoutReportText);
      });
  }
  if (Result != Outcome::NothingToBlame && !Signal.IsHandled)
    Try([&Run] { Run.Report.summarize(); });
}

} // namespace ompxray
