// The constants of the MPI that the program has loaded. ompxray is built
// without any MPI, and the standard has no way to ask for them, so it knows the
// three ABIs: Open MPI's, MPICH's and that of MPI 5.
#pragma once

#include "support/Address.h"

#include <array>

namespace ompxray::mpi {

/// A handle of the C binding. An integer one is passed in the same register.
using Handle = std::uint64_t;

/// The constructors of derived datatypes.
enum class Combiner : std::uint8_t {
  Dup,
  Contiguous,
  Vector,
  Hvector,
  Indexed,
  Hindexed,
  IndexedBlock,
  HindexedBlock,
  Struct,
  Subarray,
  Darray,
  Resized,
  /// Any other, such as that of a predefined type.
  None,
};

struct Abi {
  /// In bytes. A status is laid out alike in C and Fortran.
  unsigned HandleSize, StatusSize;
  Handle Byte, DatatypeNull, CommNull;
  Address InPlace;
  int ProcNull, Root;
  int Cart, Graph, DistGraph;
  int OrderC, DistributeCyclic, DistributeNone, DistributeDefault;
  int CombinerNamed;
  std::array<int, static_cast<int>(Combiner::None)> Combiners;
  /// Null where the two bindings have the same handles.
  using FromFortran = Handle (*)(std::int32_t);
  FromFortran TypeF2c = nullptr, CommF2c = nullptr, RequestF2c = nullptr;

  /// Drops the half of a register that an integer handle does not use.
  Handle handleIn(std::uint64_t Word) const {
    return HandleSize == sizeof Word ? Word : static_cast<std::uint32_t>(Word);
  }
};

/// Null for an MPI with another ABI. Call it with no lock held.
const Abi *loadedAbi();

/// The variables that Fortran passes in place of C's special addresses.
enum class Sentinel : std::uint8_t { Bottom, InPlace, StatusIgnore };
bool isFortranSentinel(Address Given, Sentinel Kind);

} // namespace ompxray::mpi
