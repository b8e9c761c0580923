#include "frontends/rebuilt/MpiMessages.h"

#include "frontends/rebuilt/MpiLibrary.h"

namespace ompxray::mpi {
namespace {

constexpr std::string_view BufferRoles = "SRsgBEX?", CountRoles = "cnvbu";

enum class Direction : std::uint8_t { Sent, Received };
/// Of a buffer that has a block for each peer.
enum class Part : std::uint8_t { All, OwnBlock, OtherBlocks };

class MessageReader {
public:
  MessageReader(const Call &Made, std::optional<Peers> Group)
      : Made(Made), Group(std::move(Group)) {}

  void addBuffer(std::size_t Index);

  Messages Found;

private:
  bool isRoot() const;
  bool isUsedHere(char Role) const;
  bool hasPeer(std::size_t Index, Direction Way) const;
  std::int64_t sharesOf(std::size_t Count, Direction Way) const;
  void addReceiver(std::size_t Index, const Buffer &Given);
  void add(std::size_t Index, const Buffer &Given, Direction Way,
           Part Taken = Part::All);

  const Call &Made;
  /// Only for a call whose roles have a communicator.
  std::optional<Peers> Group;
};

bool MessageReader::isRoot() const {
  return Made.has("r") &&
         Made.rankAt(Made.find("r")) ==
             (Group->AreRemote ? loadedAbi()->Root : Group->Rank);
}

/// Between two groups, the root has no block of its own, and the rest of its
/// group takes no part.
bool MessageReader::isUsedHere(char Role) const {
  if (Role == 's' || Role == 'g')
    return isRoot();
  if (!Made.has("r") || !Group->AreRemote)
    return true;
  return isRoot() ? Role == 'B'
                  : Made.rankAt(Made.find("r")) != loadedAbi()->ProcNull;
}

bool MessageReader::hasPeer(std::size_t Index, Direction Way) const {
  if (Made.has("N") && Way == Direction::Sent)
    return std::ranges::count(Group->Destinations, true);
  const std::size_t Peer =
      Way == Direction::Sent ? Made.find("p", Index) : Made.roles().rfind('p');
  return Peer == Call::Absent || Made.rankAt(Peer) != loadedAbi()->ProcNull;
}

/// MPI_Reduce_scatter takes the shares of all ranks, and returns one.
std::int64_t MessageReader::sharesOf(std::size_t Count, Direction Way) const {
  std::int64_t Sum = 0;
  for (int Rank = 0; Rank < Group->Size; ++Rank)
    if (Way == Direction::Sent || Rank == Group->Rank)
      Sum += Made.roles()[Count] == 'b' ? Made.countAt(Count)
                                        : Made.entryAt(Count, Rank);
  return Sum;
}

void MessageReader::add(std::size_t Index, const Buffer &Given, Direction Way,
                        Part Taken) {
  if (!hasPeer(Index, Way))
    return;
  const std::size_t Count = Made.find(CountRoles, Index),
                    Type = Made.find("tT", Index);
  const char Shape = Made.roles()[Count];
  Message New{Given};
  bool IsKnown = true;
  const auto AddBlock = [&](std::size_t Peer, std::int64_t First,
                            std::int64_t Length) {
    if (Length <= 0)
      return;
    const bool HasOwnType = Made.roles()[Type] == 'T';
    auto Element = HasOwnType || New.Blocks.empty()
                       ? footprintOf(Made.datatypeAt(Type, Peer))
                       : New.Blocks[0].Element;
    IsKnown &= Element != nullptr;
    if (Element && !Element->Runs.empty())
      New.Blocks.push_back({HasOwnType ? First : First * Element->Extent,
                            Length, std::move(Element)});
  };

  if (Shape == 'n' || Shape == 'v') {
    const std::vector<bool> &Exist =
        Way == Direction::Sent ? Group->Destinations : Group->Sources;
    for (int Peer = 0; Peer < std::ssize(Exist); ++Peer) {
      if (!Exist[Peer] || (Taken != Part::All &&
                           (Peer == Group->Rank) != (Taken == Part::OwnBlock)))
        continue;
      if (Shape == 'n')
        AddBlock(Peer, Peer * Made.countAt(Count), Made.countAt(Count));
      else
        AddBlock(Peer, Made.entryAt(Count + 1, Peer),
                 Made.entryAt(Count, Peer));
    }
  } else {
    AddBlock(0, 0, Shape == 'c' ? Made.countAt(Count) : sharesOf(Count, Way));
  }

  if (!IsKnown)
    Found.Unfollowed.push_back({Given.Begin, Way == Direction::Received});
  else if (!New.Blocks.empty())
    (Way == Direction::Sent ? Found.Sent : Found.Received)
        .push_back(std::move(New));
}

/// In place, the receive buffer stands in for the send buffer.
void MessageReader::addReceiver(std::size_t Index, const Buffer &Given) {
  const std::string_view Roles = Made.roles();
  const bool IsInPlace = Roles[0] == 'S' && Made.bufferAt(0).IsInPlace;
  // A gather's send buffer is one block, which is where it belongs already.
  const bool Gathers = IsInPlace && Roles[1] == 'c';
  if (IsInPlace && !(Gathers && Roles[Index] == 'g'))
    add(Index, Given, Direction::Sent, Gathers ? Part::OwnBlock : Part::All);
  if (Roles[Index] != 'E' || Group->Rank != 0)
    add(Index, Given, Direction::Received,
        Gathers ? Part::OtherBlocks : Part::All);
}

void MessageReader::addBuffer(std::size_t Index) {
  const char Role = Made.roles()[Index];
  if (!isUsedHere(Role))
    return;
  const Buffer Given = Made.bufferAt(Index);
  if (Given.IsInPlace)
    return;
  switch (Role) {
  case 'S':
    return add(Index, Given, Direction::Sent);
  case 's':
    return add(Index, Given, Direction::Sent,
               !Group->AreRemote && Made.bufferAt(Made.find("R")).IsInPlace
                   ? Part::OtherBlocks
                   : Part::All);
  case 'B':
    return add(Index, Given, isRoot() ? Direction::Sent : Direction::Received);
  case 'X':
    add(Index, Given, Direction::Sent);
    return add(Index, Given, Direction::Received);
  case '?':
    return Found.Unfollowed.push_back({Given.Begin, true});
  default:
    return addReceiver(Index, Given);
  }
}

/// For an MPI whose constants are not known.
Messages allUnfollowed(const Call &Made) {
  constexpr std::string_view Read = "SsI", Written = "RgBEXO?";
  Messages Found;
  for (std::size_t Index = 0; Index < Made.roles().size(); ++Index)
    if (const bool IsWritten = Made.find(Written, Index) == Index;
        IsWritten || Made.find(Read, Index) == Index)
      Found.Unfollowed.push_back({Made.bufferAt(Index).Begin, IsWritten});
  return Found;
}

} // namespace

AddressRange Message::hull() const {
  if (!In.Slice.empty()) {
    AddressRange Around;
    for (const AddressRange Run : In.Slice)
      Around = Around.hull(Run);
    return Around;
  }
  AddressRange Around;
  for (const auto &[Offset, Count, Element] : Blocks)
    for (const std::int64_t Index : {std::int64_t{0}, Count - 1})
      Around = Around.hull(
          {In.Begin + Offset + Index * Element->Extent + Element->Hull.Begin,
           Element->Hull.Size});
  return Around;
}

Messages messagesOf(const Call &Made) {
  if (!loadedAbi())
    return allUnfollowed(Made);
  std::optional<Peers> Group;
  if (const std::size_t Index = Made.find("CN"); Index != Call::Absent) {
    Group =
        (Made.has("N") ? neighboursOf : ranksOf)(Made.communicatorAt(Index));
    if (!Group)
      return allUnfollowed(Made);
  }
  MessageReader Reader(Made, std::move(Group));
  for (std::size_t Index = Made.find(BufferRoles); Index != Call::Absent;
       Index = Made.find(BufferRoles, Index + 1))
    Reader.addBuffer(Index);
  return std::move(Reader.Found);
}

Messages packedBytesOf(const Call &Made, std::int64_t Before) {
  Messages Found;
  if (const std::int64_t Size = Made.entryAt(Made.find("oa")) - Before;
      Size > 0)
    (Made.has("O") ? Found.Received : Found.Sent)
        .push_back({Made.bufferAt(Made.find("OI")),
                    {{Before, Size, footprintOf(loadedAbi()->Byte)}}});
  return Found;
}

} // namespace ompxray::mpi
