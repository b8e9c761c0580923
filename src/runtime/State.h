// The library's state. It is made at its first use and never destroyed, since
// calls come before our constructors and after our destructors.
#pragma once

#include "events/Dispatcher.h"
#include "options/InfoFlags.h"
#include "report/Reporter.h"
#include "runtime/Threads.h"
#include "support/OwnStack.h"
#include "support/SignalDelay.h"

#include <cerrno>

/// This function does nothing, but gdb's `ompx break` stops there.
extern "C" [[gnu::visibility("default")]] void
ompxray_finding_shown(int Severity);

namespace ompxray {

class State final : public CheckContext {
public:
  explicit State(const Options &Settings);

  void report(const Finding &Found) override;
  void reportLate(const Finding &Found) override;
  void noteSkippedCheck(const Skip &Skipped) override;
  void noteTransferTotals(const TransferTotals &Totals) override {
    Report.noteTransferTotals(Totals);
  }
  void markWastedCopy(const WastedCopy &Wasted) override;
  void beginRecord() override;
  void finishRecord(const AccessRecord &Record) override;
  bool mayStopKernels() override { return Report.mayStopKernels(); }

  /// False once our tables may differ from the runtime's. Front ends then
  /// publish no more of its work, for the checks would cry wolf.
  bool isTracking() const { return Tracking.load(std::memory_order_relaxed); }
  void stopTracking(Skip Why);
  /// Whether what is still mapped at the end is this process's mistake.
  bool ownsMappings() { return isTracking() && !Report.isForkedChild(); }

  Reporter Report{Chosen, ompxray_finding_shown};
  Dispatcher Events{*this};
  ThreadRegistry Threads;
  std::atomic<std::uint32_t> InfoFlags = infoFlagsFromEnvironment();
  /// Set when the program registers offload code.
  std::atomic<bool> SawOffloadCode = false;
  /// Set when it starts CUDA, or calls HIP.
  std::atomic<bool> SawNativeCode = false;
  /// Set for a launch whose arguments we cannot read.
  std::atomic<bool> SawOpaqueLaunch = false;
  /// How often a check has been switched off because it failed.
  std::atomic<unsigned> OwnFailures = 0;

  /// The compiler's string for the latest target region, which lies outside the
  /// heap. The front end sets ReadLocation first.
  std::atomic<const char *> LatestLaunch = nullptr;
  Place (*ReadLocation)(std::string_view) = nullptr;

private:
  /// Only a finding that goes into a JSON report pays for one.
  void addRemedy(const Finding &Found, Options::KindSet Meant,
                 Diagnostic &Worded);

  std::atomic<bool> Tracking = true;
};

inline constinit std::atomic<State *> StartedState = nullptr;

/// Null in a process that has used neither OpenMP nor a GPU.
inline State *stateIfStarted() {
  return StartedState.load(std::memory_order_acquire);
}

State &startState();

inline State &state() {
  State *Started = stateIfStarted();
  return Started ? *Started : startState();
}

void publish(const auto &Event) { state().Events.publish(Event); }

std::unique_ptr<Subscriber> makeInfoListings(State &Run);

void noteOwnFailure(const std::exception &Failure) noexcept;

/// Runs our part of an intercepted call, on our own stack. It leaves errno
/// alone, delays signal handlers, and a failure outside any subscriber turns
/// all checks off and does not reach the program.
template <class Work> void runGuarded(Work Run) noexcept {
  const SignalDelay Delay;
  runOnOwnStack([&Run] {
    const int SavedError = errno;
    try {
      Run();
    } catch (const std::exception &Failure) {
      noteOwnFailure(Failure);
    }
    errno = SavedError;
  });
}

} // namespace ompxray
