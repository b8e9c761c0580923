// Chooses from where to where arrays stay on the device.
#pragma once

#include "offline/port/Updates.h"

namespace ompxray::port {

struct Placed {
  std::vector<Lifetime> Lifetimes;
  /// Why they do not reach further out; empty if nothing has kept them.
  std::string Obstacle;
  /// Some kernel is in none of them.
  bool HasGaps = false;
};

Placed place(Ground &On, const Group &Data);

/// "solver.c:12"
std::string lineOf(const Step &Run);

} // namespace ompxray::port
