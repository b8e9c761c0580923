// Keeps the host's old values known as such when realloc moves them. Call these
// on one thread, with no lock held.
#pragma once

#include "checks/access/Checker.h"

namespace ompxray::access {

void keepLostResultsForMove(Checker &Checks, AddressRange From);
/// Into is 0 if nothing has moved.
void finishMoveOfLostResults(Checker &Checks, Address Into);

} // namespace ompxray::access
