// Host reads of data that a nowait construct has yet to copy back. One is wrong
// if the task that made the construct does it, and the copy changes the value.
#pragma once

#include "model/Allocation.h"

#include <span>

namespace ompxray::access {

/// The current task has deferred a construct that may copy to Sections. Task is
/// the address of the construct's array of section starts.
void awaitResults(Address Task, std::vector<AddressRange> Sections);

void noteAwaitedRead(AddressRange Bytes, Address Code);

/// The construct has copied Mapping's data to Host. Reports.
void judgeEarlyReads(Address Task, AddressRange Host, const Allocation &Mapping,
                     const Site &Construct);

void stopAwaiting(Address Task);

} // namespace ompxray::access
