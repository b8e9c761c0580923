// How the pass describes a call of MPI to the library: its arguments as words,
// and a letter for each of them.
//
//   S R   a buffer that is sent, or received into
//   s g   the same, but only at the root
//   B X   a buffer that the root sends and the others receive into; one that is
//   both c n   the count of each buffer before it that has none; the same for
//   each rank v d   the arrays of counts and displacements, with an entry for
//   each rank t p   the datatype, likewise; the rank that the last buffer goes
//   to or comes from r C   the root; the communicator Q P   where the call
//   leaves its request; the same for a persistent one W T A requests that it
//   completes, may complete, or starts; '#' is their number F     a datatype
//   that it commits
#pragma once

#include <stdint.h> // NOLINT: as in the rest of this folder

namespace ompxray::mpi {

enum Binding : uint32_t { // NOLINT(performance-enum-size): an argument of hooks
  /// Fortran passes the address of each argument, and has handles of its own.
  ByReference = 1,
  /// A buffer comes as a descriptor.
  HasDescriptors = 2,
  /// C's handles are pointers, not integers. Only a call with a datatype shows
  /// it.
  HasWideHandles = 4,
};

} // namespace ompxray::mpi
