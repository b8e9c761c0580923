// Runs a step of the crash report, which may itself crash or stall.
#pragma once

namespace ompxray {

inline constexpr int SecondsForRiskyStep = 5;

/// False if Run(Data) throws, or is abandoned. Signal is the one whose handler
/// is running, and is sent again when the time is up.
bool tryRiskyStep(int Signal, void (*Run)(void *), void *Data);

template <class Work> bool tryRiskyStep(int Signal, Work Run) {
  return tryRiskyStep(
      Signal, [](void *Data) { (*static_cast<Work *>(Data))(); }, &Run);
}

/// For the handler of a fatal signal. Returns only if this thread is in no
/// such step.
void abandonRiskyStep();

} // namespace ompxray
