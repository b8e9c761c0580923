#include "frontends/rebuilt/MpiLibrary.h"

#include <cstring>

namespace ompxray::mpi {
namespace {

constinit NextSymbol<int(Handle, int *)> CommRank("PMPI_Comm_rank"),
    CommSize("PMPI_Comm_size"), CommRemoteSize("PMPI_Comm_remote_size"),
    CommTestInter("PMPI_Comm_test_inter"), TopoTest("PMPI_Topo_test"),
    CartdimGet("PMPI_Cartdim_get");
constinit NextSymbol<int(Handle, int, int, int *, int *)>
    CartShift("PMPI_Cart_shift");
constinit NextSymbol<int(Handle, int, int *)>
    GraphNeighborsCount("PMPI_Graph_neighbors_count");
constinit NextSymbol<int(Handle, int *, int *, int *)>
    DistGraphNeighborsCount("PMPI_Dist_graph_neighbors_count");
constinit NextSymbol<int(const void *, int *)>
    TestCancelled("PMPI_Test_cancelled");
constinit NextSymbol<int(const void *, Handle, std::int64_t *)>
    GetElements("PMPI_Get_elements_x");

/// Each dimension has its lower neighbour first.
std::optional<std::vector<bool>> cartesianNeighboursOf(Handle Communicator) {
  int Dimensions = 0;
  if (!askMpi(CartdimGet, Communicator, &Dimensions))
    return std::nullopt;
  std::vector<bool> Exist;
  for (int Dimension = 0; Dimension < Dimensions; ++Dimension) {
    int Lower = 0, Upper = 0;
    if (!askMpi(CartShift, Communicator, Dimension, 1, &Lower, &Upper))
      return std::nullopt;
    for (const int Rank : {Lower, Upper})
      Exist.push_back(Rank != loadedAbi()->ProcNull);
  }
  return Exist;
}

} // namespace

std::optional<Peers> ranksOf(Handle Communicator) {
  Peers Found;
  int IsInter = 0, Count = 0;
  if (!Communicator || Communicator == loadedAbi()->CommNull ||
      !askMpi(CommTestInter, Communicator, &IsInter) ||
      !askMpi(CommRank, Communicator, &Found.Rank) ||
      !askMpi(CommSize, Communicator, &Found.Size) ||
      !askMpi(IsInter ? CommRemoteSize : CommSize, Communicator, &Count))
    return std::nullopt;
  Found.AreRemote = IsInter;
  Found.Sources = Found.Destinations = std::vector<bool>(Count, true);
  return Found;
}

std::optional<Peers> neighboursOf(Handle Communicator) {
  const Abi &Constants = *loadedAbi();
  std::optional<Peers> Found = ranksOf(Communicator);
  int Topology = 0, In = 0, Out = 0, IsWeighted = 0;
  if (!Found || !askMpi(TopoTest, Communicator, &Topology))
    return std::nullopt;
  if (Topology == Constants.Cart) {
    const auto Exist = cartesianNeighboursOf(Communicator);
    if (!Exist)
      return std::nullopt;
    Found->Sources = Found->Destinations = *Exist;
    return Found;
  }
  if (Topology == Constants.Graph &&
      askMpi(GraphNeighborsCount, Communicator, Found->Rank, &In))
    Out = In;
  else if (Topology != Constants.DistGraph ||
           !askMpi(DistGraphNeighborsCount, Communicator, &In, &Out,
                   &IsWeighted))
    return std::nullopt;
  Found->Sources.assign(In, true);
  Found->Destinations.assign(Out, true);
  return Found;
}

std::optional<std::uint64_t> bytesReceived(Address Status,
                                           bool MayBeCancelled) {
  // Fortran's status is aligned only as an integer.
  std::array<std::uint64_t, 4> Aligned{};
  std::memcpy(Aligned.data(), pointerTo(Status), loadedAbi()->StatusSize);
  int IsCancelled = 0;
  if (MayBeCancelled && askMpi(TestCancelled, Aligned.data(), &IsCancelled) &&
      IsCancelled)
    return 0;
  // The receive's own datatype may have been freed by now.
  std::int64_t Bytes = 0;
  if (!askMpi(GetElements, Aligned.data(), loadedAbi()->Byte, &Bytes) ||
      Bytes < 0)
    return std::nullopt;
  return Bytes;
}

} // namespace ompxray::mpi
