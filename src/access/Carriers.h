// Finds the bad pointer of a launch from which an access had its address. The
// log has only that address, and several pointers may lead to it.
#pragma once

#include "access/AccessResults.h"

namespace ompxray::access {

class Carriers {
public:
  Carriers(CheckContext &Ctx, const Construct &C,
           std::span<const LogRecord> Records);

  /// The one that Base was most likely computed from at Access, or null.
  const BadPointer *carrierOf(Address Base, const Place &Access) const;

  /// Whether Carrier is a member that the kernel shows no sign of using, while
  /// the kernel has loaded pointers through another, which explain the address.
  bool isBystander(const BadPointer &Carrier, const Place &Access) const;

private:
  bool isNamedAt(const BadPointer &Pointer, const Place &Access) const;

  CheckContext &Ctx;
  const Launch &L;
  std::span<const BadPointer> BadPointers;
  /// Those through which the kernel has loaded a pointer.
  std::set<const BadPointer *> Tables;
};

} // namespace ompxray::access
