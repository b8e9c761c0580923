// Turns an operation of MPI into the host's accesses. A send reads its buffer
// when it starts, and a receive has written its buffer when it completes.
// Device memory is left to MPI.
#pragma once

#include "frontends/rebuilt/MpiMessages.h"
#include "model/Lines.h"

#include <string>

namespace ompxray::mpi {

/// How much of its buffer an operation receives into.
enum class Filling : std::uint8_t {
  Whole,
  /// As far as its status says.
  Counted,
  /// As Counted, or nothing if the status says that it was cancelled.
  Cancellable,
  Unknown,
};

Filling fillingOf(const Call &Made);

struct Operation {
  Messages Buffers;
  /// Such as "MPI_Irecv".
  std::string Routine;
  /// The return address of the hook before that call.
  Address Code = 0;
  Filling Fills = Filling::Whole;
  /// The read traps that post() has lifted, by line.
  std::vector<std::pair<Address, ByteMask>> LiftedTraps;

  bool needsStatus() const {
    return (Fills == Filling::Counted || Fills == Filling::Cancellable) &&
           !Buffers.Received.empty();
  }

  /// StartedAt differs from Code for a persistent request.
  void start(Address StartedAt) const;
  /// For a request. Its data can arrive at any time until it completes, which
  /// must not make other data in the same lines seem to have changed unseen.
  void post();
  /// Status may be 0.
  void complete(Address Status);
  /// For an operation that has failed, or whose end will go unseen.
  void abandon() const;

  /// An address in each allocation of a device that it uses.
  std::vector<Address> deviceAddresses() const;

private:
  void admit(Messages::Unknown Unfollowed) const;
};

} // namespace ompxray::mpi
