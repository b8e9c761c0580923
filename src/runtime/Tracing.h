// Puts the model's events on the timeline. Each call does nothing unless the
// trace option is set, and comes with no lock held.
#pragma once

#include "runtime/State.h"

namespace ompxray::trace {

inline bool isOn() { return state().Report.timeline().isOn(); }

void deviceAdded(int Number, const std::string &Name);
void added(const Allocation &Record);
void releasing(const Allocation &Record);
void added(const NativeAllocation &Block);
void releasing(const NativeAllocation &Block);

// Each of these two is followed by spanEnded(), on the same thread.
void kernelStarting(const Launch &L);
void copying(int DeviceNumber, AddressRange Target, bool ToDevice,
             const Site *At);
void spanEnded(int DeviceNumber);

} // namespace ompxray::trace
