// Finds the bad pointer of a launch from which an access had its address. The
// log has only that address, and several pointers may lead to it.
#pragma once

#include "checks/access/AccessResults.h"

namespace ompxray::access {

class Carriers {
public:
  Carriers(CheckContext &Ctx, const Launch &L,
           std::span<const BadPointer> BadPointers,
           std::span<const LoggedAccess> Records);

  /// The pointers that Base may have been computed from, the likeliest first.
  std::vector<const BadPointer *> candidatesFor(Address Base) const;
  /// The first of them that the source names between the directive and Access,
  /// or else the first. Only the name that is shown may depend on this.
  const BadPointer &namedInSource(std::span<const BadPointer *const> Candidates,
                                  const Place &Access) const;

  /// Whether Carrier is a member that the kernel shows no sign of using, while
  /// the kernel has loaded pointers through another, which explain the address.
  bool isBystander(const BadPointer &Carrier) const;

private:
  CheckContext &Ctx;
  const Launch &L;
  std::span<const BadPointer> BadPointers;
  /// The bad pointers through which the kernel has loaded a pointer.
  std::set<const BadPointer *> Tables;
};

} // namespace ompxray::access
