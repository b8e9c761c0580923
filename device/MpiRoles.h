// How the pass describes a call of MPI to the library.
//
// The hooks get a text such as "MPI_Send:Sctp--", with a letter for each
// argument of the C binding, and the arguments as words. One more word has the
// error code that C returns, or the address of Fortran's ierror. The hook
// before the call may replace the word of a status.
//
// Buffers:
// - S, R: sent; received into.
// - s, g: the same, but only at the root.
// - B: sent by the root, and received into by the others.
// - E: received into, except at rank 0.
// - X: sent, and then received into.
// - O, I: packed into; unpacked from.
// - ?: used in a way that the library does not follow.
//
// The extent of the buffers before it that have none yet:
// - c: a count.
// - n: a count for each peer.
// - v: an array of counts, one for each peer. d or D follows, an array of
//   displacements that are as wide as counts, or are MPI_Aint.
// - b, u: a reduction's share for each rank; an array of such shares.
// - t, T: a datatype; an array of them, with displacements in bytes.
// - o, a: a packed buffer's position, which is as wide as a count, or MPI_Aint.
//
// Ranks:
// - p: the peer of the buffer before it.
// - r: the root.
// - C, N: the communicator, whose ranks or whose neighbours are the peers.
//
// Requests:
// - Q, q, P: where the call leaves its request. The status of q has a count,
//   and P is persistent.
// - W, w: requests that it may complete; one that C passes by value.
// - A, F: requests that it starts; one that it frees.
// - #: how many requests there are.
// - f, i: whether any has completed; which one.
// - k, j: how many have completed; which ones.
// - z, Z: a status; an array of them.
//
// '-' is any other argument.
#pragma once

#include <stdint.h> // NOLINT: as in the rest of this folder

namespace ompxray::mpi {

enum Binding : uint32_t { // NOLINT(performance-enum-size): an argument of hooks
  /// Fortran passes the address of each argument, and has handles of its own.
  ByReference = 1,
  /// A buffer comes as a descriptor.
  HasDescriptors = 2,
  /// Counts are MPI_Count, and displacements MPI_Aint.
  HasLargeCounts = 4,
};

} // namespace ompxray::mpi
