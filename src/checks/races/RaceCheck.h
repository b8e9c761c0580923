// The subscriber that finds races, inside kernels and between constructs.
#pragma once

#include "events/Subscriber.h"

namespace ompxray {

class RaceCheck : public Subscriber {
public:
  using Subscriber::Subscriber;

  /// LaunchCheck calls it, inside attempt(). Returns the device memory in which
  /// a GPU's kernel is to list what it touches, or 0.
  virtual Address startKernel(const LaunchBegin &Event,
                              bool ChecksAccesses) = 0;
};

std::unique_ptr<RaceCheck> makeRaceCheck(CheckContext &Ctx);

} // namespace ompxray
