// Our own questions to the MPI that the program has loaded. They use only what
// the standard names, so that one build serves every implementation, and needs
// none.
#pragma once

#include "support/Address.h"

#include <memory>
#include <optional>
#include <vector>

namespace ompxray::mpi {

/// A handle of the C binding. An integer one is passed in the same register.
using Handle = std::uint64_t;

Handle datatypeFromFortran(std::int32_t Given);
Handle communicatorFromFortran(std::int32_t Given);
/// For the address that a Fortran program passes as a buffer.
bool isFortranInPlace(Address Buffer);

struct Group {
  int Rank = 0, Size = 0;
};
/// Empty for an intercommunicator, whose collectives follow other rules.
std::optional<Group> groupOf(Handle Communicator);

/// The bytes of one element of a datatype.
struct Footprint {
  /// From the element's address; Begin can be negative.
  std::vector<AddressRange> Runs;
  /// The distance to the next element.
  std::int64_t Extent = 0;
};
/// Null if it cannot be found out, as for a type with gaps when there is no
/// communicator.
std::shared_ptr<const Footprint>
footprintOf(Handle Datatype, std::optional<Handle> Communicator);
/// A handle may have come to mean another type.
void forgetFootprints();

} // namespace ompxray::mpi
