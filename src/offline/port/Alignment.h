// Widens lifetimes so that they share their directives, and so that those stand
// outside what the program times.
#pragma once

#include "offline/port/Updates.h"

namespace ompxray::port {

/// None of them gets more updates.
void align(Ground &On, std::span<Lifetime *const> All);

} // namespace ompxray::port
