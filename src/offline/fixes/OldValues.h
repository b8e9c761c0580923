// Tells a forgotten copy back from a program that keeps its old values on
// purpose. One run cannot show the intent, so these are guesses.
#pragma once

#include "offline/fixes/FixBuilder.h"

namespace ompxray {

/// If so, a copy back could break a correct program.
bool mayMeanOldValues(const FixBuilder &Edits,
                      const remedy::FetchResult &Facts);

} // namespace ompxray
