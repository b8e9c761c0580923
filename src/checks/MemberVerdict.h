// Decides how bad a pointer is that lies inside an object, where only signs
// say whether the kernel uses it.
#pragma once

#include "checks/CheckContext.h"
#include "checks/PointerScan.h"

namespace ompxray {

struct Surroundings {
  /// The kernel's map items name this very member.
  bool Named = false;
  /// Its struct or table also holds a valid device pointer.
  bool BesideValid = false;
  /// One of those is the device address of the data that it points to.
  bool BesideTwin = false;
  /// The object is only input, so its bytes are not leftovers.
  bool IsInput = false;
  /// The slot is the whole argument.
  bool IsRoot = false;
  /// The object is *this, or stays on the device. Unlike a functor, it was not
  /// made for this kernel.
  bool IsLongLived = false;
};

/// For a pointer that a kernel cannot use; depends on the object alone.
Downgrade excuseInObject(Symbols &Program, const Slot &At,
                         const PointerFacts &Facts, Surroundings Around);

/// Adds the excuses that depend on the launch.
Downgrade excuseInLaunch(CheckContext &Ctx, const Launch &L,
                         const BadPointer &Pointer);

} // namespace ompxray
