// What a launch's other items say about the inside of one argument.
#pragma once

#include "model/Launch.h"

#include <span>

namespace ompxray {

/// Addresses are the host's.
class ArgumentParts {
public:
  /// IsMember says that Whole is itself only one member of its object.
  ArgumentParts(const Launch &L, const Argument &Whole, bool IsMember);

  /// False for a pointer between the members that the directive lists.
  bool includes(Address Slot) const;
  /// Whether an item is exactly this pointer, so that the kernel names it.
  bool names(Address Slot) const;
  /// The item that translates the pointer, or null.
  const Argument *captureAt(Address Slot) const;

private:
  const Argument &Whole;
  /// An argument's members and captures come right after it.
  std::span<const Argument> Parts;
  bool IsMember;
};

} // namespace ompxray
