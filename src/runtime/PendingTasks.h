// Target tasks that wait to run, and whether the storage that they point to is
// still alive.
#pragma once

#include "model/Diagnostic.h"
#include "model/MapItem.h"

namespace ompxray {

/// Task is the runtime's record of it, with the map arrays copied in. Call it
/// on the thread that creates it.
void taskCreated(AddressRange Task);

/// Whether any waiting task points into a heap object.
bool isAwaitedByTask(AddressRange Object);
void freedUnderTasks(AddressRange Object, const Site &Where);

/// A construct starts whose map arrays are at Arrays, perhaps inside a task.
/// The findings refer to Directive.
std::vector<LazyFinding> taskStarting(Address Arrays,
                                      const DirectiveItems &Directive);

/// A thread ends, and its frames with it.
void forgetTaskFrames(AddressRange Stack);

} // namespace ompxray
