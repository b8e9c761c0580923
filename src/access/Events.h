// What the access checks must hear of OpenMP's memory. Each call does nothing
// in a program without rebuilt code, and comes with no lock held.
#pragma once

#include "model/Allocation.h"

namespace ompxray::access {

/// Before the tables hear of anything new on the device.
void deviceInUse(int Number);
void deviceFinalized(int Number);
/// The program has a new device image.
void imageRegistered(bool MayAccessBytes);

/// Variable is the device address of layout::TableName in an image.
void imageFound(int DeviceNumber, Address Variable);

/// The tables have a new entry, which nothing has written yet unless it is a
/// global.
void added(const Allocation &Record);
/// ByDirective says that no routine makes the copy.
void receiving(int DeviceNumber, const Transfer &Copy, bool ByDirective);
/// The program has been given this device address of mapped data.
void devicePointerEscaped(int DeviceNumber, Address Target);
void releasing(const Allocation &Record, const Site *At);

} // namespace ompxray::access
