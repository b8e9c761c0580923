// Publishes what a runtime allocates, copies and frees, as part of the calling
// thread's RuntimeCall if it has one.
#pragma once

#include "runtime/State.h"
#include "support/Clock.h"

namespace ompxray {

template <class Work> void whileTracking(Work Run) {
  runGuarded([&] {
    if (state().isTracking())
      Run();
  });
}

/// Null outside our wrappers.
const Site *currentSite();

/// Source is the host's data, or 0 for a block.
void publishAllocation(Address Source, AddressRange Range, int Number);
void publishTransfer(const Transfer &Copy, int Number,
                     const std::optional<CopyBack> &FromDevice);
void publishCopyBack(const CopyBack &Copy);
/// Before the memory is freed.
void publishRelease(Address Target, int Number);

/// A routine fetches before it sends only to stage a copy between devices.
std::optional<CopyBack> stagedAt(Address Host);

/// Times an operation that starts now, with waste=on.
class OperationTimer {
public:
  double elapsed() const { return Start ? steadySeconds() - Start : 0; }
  void publishTime() const {
    if (Start)
      publish(DataOperationTime{Start, elapsed(), false});
  }

private:
  const double Start = state().Chosen.Waste ? steadySeconds() : 0;
};

} // namespace ompxray
