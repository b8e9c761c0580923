// The library's state. It is made at its first use and never destroyed, since
// calls come before our constructors and after our destructors.
#pragma once

#include "checks/CheckContext.h"
#include "checks/Signature.h"
#include "model/UnmappedSections.h"
#include "options/InfoFlags.h"
#include "report/Reporter.h"
#include "support/SignalDelay.h"

#include <exception>

namespace ompxray {

class State {
public:
  static constexpr const char *BypassedReason =
      "no offload code reached libomptarget through ompxray; use the ompxray "
      "command or link libompxray first, and avoid RTLD_DEEPBIND";

  explicit State(const Options &Chosen) : Report(Chosen) {}

  CheckContext Ctx;
  Reporter Report;
  Guarded<UnmappedSections> Sections;
  /// Where mapped memory was freed, by a hash of the stack.
  Guarded<std::map<std::size_t, Site>> FreeSites;
  Guarded<std::map<const Site *, std::unique_ptr<Signature>>> Signatures;
  std::atomic<std::uint32_t> InfoFlags = infoFlagsFromEnvironment();
  /// Set when the program registers offload code.
  std::atomic<bool> SawOffloadCode = false;
  /// Set when it starts CUDA, or calls HIP.
  std::atomic<bool> SawNativeCode = false;

  bool wants(InfoFlag Flag) const {
    return (InfoFlags.load(std::memory_order_relaxed) &
            static_cast<std::uint32_t>(Flag)) != 0;
  }

  /// False once our tables may differ from the runtime's. All checks are then
  /// off, for they would cry wolf.
  bool isTracking() const { return Tracking.load(std::memory_order_relaxed); }
  void stopTracking(const std::string &Reason);

private:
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

void noteOwnFailure(const std::exception &Failure) noexcept;

/// Runs our part of an intercepted call. It leaves errno alone, delays signal
/// handlers, and a failure of ours turns the checks off and does not reach the
/// program.
template <class Work> void runGuarded(Work Run) noexcept {
  const SignalDelay Delay;
  const int SavedError = errno;
  try {
    Run();
  } catch (const std::exception &Failure) {
    noteOwnFailure(Failure);
  }
  errno = SavedError;
}

} // namespace ompxray
