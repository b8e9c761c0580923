#include "frontends/rebuilt/MpiCall.h"

#include "Descriptor.h"
#include "MpiRoles.h"

#include <atomic>

namespace ompxray::mpi {
namespace {

constexpr std::string_view BufferRoles = "SRsgBX";
constexpr std::size_t Absent = std::string_view::npos;

/// Calls that only take requests do not show it.
std::atomic<bool> RequestsAreWide = false;

} // namespace

std::int64_t Call::integerAt(std::size_t Index) const {
  return Binding & ByReference ? *pointerTo<std::int32_t>(Words[Index])
                               : Words[Index];
}

Address Call::bufferAt(std::size_t Index) const {
  if (!(Binding & HasDescriptors))
    return Words[Index];
  // The elements of a strided slice are packed before the datatype applies.
  const auto &Array = *pointerTo<fortran::Descriptor>(Words[Index]);
  int Runs = 0;
  fortran::forEachRun(Array, [&Runs](Address, std::uint64_t) { ++Runs; });
  return Runs > 1 ? 0 : Array.Data;
}

std::optional<Handle> Call::communicator() const {
  if (!has('C'))
    return std::nullopt;
  const std::int64_t Given = integerAt(Roles.find('C'));
  return Binding & ByReference
             ? communicatorFromFortran(static_cast<std::int32_t>(Given))
             : Given;
}

/// The buffer at Index is then the input as well.
bool Call::reducesInPlace(std::size_t Index) const {
  if (Index == 0 || Roles[Index - 1] != 'S')
    return false;
  const Address Input = bufferAt(Index - 1);
  return Binding & ByReference ? isFortranInPlace(Input)
                               : !couldBeAddress(Input);
}

void Call::addExtent(Message &Into, std::size_t Index,
                     const std::optional<Group> &Ranks) const {
  const std::size_t Count = Roles.find_first_of("cnv", Index);
  if (Roles[Count] != 'v')
    Into.Parts.emplace_back(0, integerAt(Count) *
                                   (Roles[Count] == 'n' ? Ranks->Size : 1));
  for (int Rank = 0; Roles[Count] == 'v' && Rank < Ranks->Size; ++Rank)
    Into.Parts.emplace_back(pointerTo<int>(Words[Count + 1])[Rank],
                            pointerTo<int>(Words[Count])[Rank]);
  std::erase_if(Into.Parts, [](const auto &Part) { return Part.second <= 0; });
  const std::int64_t Datatype = integerAt(Roles.find('t', Index));
  if (!Into.Parts.empty())
    Into.Element = footprintOf(
        Binding & ByReference
            ? datatypeFromFortran(static_cast<std::int32_t>(Datatype))
            : Datatype,
        communicator());
}

std::vector<Message> Call::messages(bool (*IsWatched)(Address)) const {
  if (Binding & HasWideHandles)
    RequestsAreWide = true;
  std::vector<Message> Found;
  for (std::size_t Index = Roles.find_first_of(BufferRoles); Index != Absent;
       Index = Roles.find_first_of(BufferRoles, Index + 1)) {
    const char Role = Roles[Index];
    Message Next{bufferAt(Index)};
    if (!IsWatched(Next.Buffer))
      continue;
    const bool NeedsRanks = Roles.find_first_of("nvr") != Absent;
    const auto Ranks = NeedsRanks ? groupOf(*communicator()) : std::nullopt;
    const bool IsRoot =
        Ranks && has('r') && integerAt(Roles.find('r')) == Ranks->Rank;
    if (Ranks && !IsRoot && (Role == 's' || Role == 'g'))
      continue;
    Next.IsSent = Role == 'S' || Role == 's' || Role == 'X' ||
                  (Role == 'B' && IsRoot) || reducesInPlace(Index);
    Next.IsReceived =
        Role == 'R' || Role == 'g' || Role == 'X' || (Role == 'B' && !IsRoot);

    // A negative rank is MPI_PROC_NULL, or for a receive perhaps
    // MPI_ANY_SOURCE.
    const std::size_t Peer = Roles.find('p', Index),
                      LastPeer = Role == 'X' ? Roles.rfind('p') : Peer;
    Next.IsSent &= Peer == Absent || integerAt(Peer) >= 0;
    if ((Ranks || !NeedsRanks) &&
        !(Next.IsReceived && Peer != Absent && integerAt(LastPeer) < 0)) {
      addExtent(Next, Index, Ranks);
      if (Next.Parts.empty())
        continue;
    }
    Found.push_back(std::move(Next));
  }
  return Found;
}

std::vector<std::uint32_t> Call::requests(std::string_view AnyOf) const {
  const std::size_t Index = Roles.find_first_of(AnyOf);
  const std::int64_t Count = Index == Absent || !Words[Index] ? 0
                             : has('#')                       ? integerAt(0)
                                                              : 1;
  const int Step = RequestsAreWide && !(Binding & ByReference) ? 2 : 1;
  std::vector<std::uint32_t> Found;
  Found.reserve(std::max<std::int64_t>(Count, 0));
  for (std::int64_t Next = 0; Next < Count; ++Next)
    Found.push_back(pointerTo<std::uint32_t>(Words[Index])[Next * Step]);
  return Found;
}

} // namespace ompxray::mpi
