// Lets the process that the launcher became learn what its descendants have
// checked, for fail-unchecked. It may be a script or mpirun, which launches
// nothing.
#pragma once

#include <cstdint>

namespace ompxray {

/// What some process of the run has to say; a set of bits.
enum RunNews : std::uint8_t { CheckedLaunch = 1, LeftCheckUndone = 2 };

/// In the launcher, before it becomes the program.
void beginLaunchedRun();

enum class RunRole : std::uint8_t { Alone, First, Descendant };
RunRole roleInRun();

/// Adds News, and returns all there has been. These reach only the processes of
/// one node.
unsigned exchangeRunNews(unsigned News);

} // namespace ompxray
