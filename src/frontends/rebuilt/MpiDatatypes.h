// Which bytes a datatype of MPI covers, from how it was constructed.
#pragma once

#include "frontends/rebuilt/MpiAbi.h"

#include <memory>
#include <vector>

namespace ompxray::mpi {

/// The bytes of one element of a datatype.
struct Footprint {
  /// From the element's address, so Begin can be negative. They are in the
  /// order in which a message fills them, and none is empty.
  std::vector<AddressRange> Runs;
  /// Around all the runs.
  AddressRange Hull;
  /// The distance to the next element.
  std::int64_t Extent = 0;

  /// Whether consecutive elements make up one run.
  bool isDense() const {
    return Runs.size() == 1 &&
           static_cast<std::int64_t>(Runs[0].Size) == Extent;
  }
};

/// Null if it cannot be found out. It needs loadedAbi(), and no lock may be
/// held.
std::shared_ptr<const Footprint> footprintOf(Handle Datatype);

} // namespace ompxray::mpi
