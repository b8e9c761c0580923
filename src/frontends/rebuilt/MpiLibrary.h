// Our own questions to MPI about communicators and statuses. They need
// loadedAbi(), and no lock may be held.
#pragma once

#include "frontends/rebuilt/MpiAbi.h"
#include "support/NextSymbol.h"

#include <optional>
#include <vector>

namespace ompxray::mpi {

/// Whether it succeeds. Ask by the PMPI_ name, which keeps the question out of
/// other tools' counts.
template <class Function, class... Parameters>
bool askMpi(NextSymbol<Function> &Question, Parameters... Values) {
  return Question.get() && Question.get()(Values...) == 0;
}

/// The processes that a collective exchanges data with.
struct Peers {
  /// Of the calling process's own group.
  int Rank = 0, Size = 0;
  /// The peers are another group, that of an intercommunicator.
  bool AreRemote = false;
  /// For each block of a buffer, false if its peer is MPI_PROC_NULL.
  std::vector<bool> Sources, Destinations;
};

/// Both are empty for a communicator that the collective will refuse.
std::optional<Peers> ranksOf(Handle Communicator);
std::optional<Peers> neighboursOf(Handle Communicator);

/// How many bytes a receive or a read has stored.
std::optional<std::uint64_t> bytesReceived(Address Status, bool MayBeCancelled);

} // namespace ompxray::mpi
