#include "frontends/rebuilt/MpiOperation.h"

#include "frontends/rebuilt/HostAccess.h"
#include "frontends/rebuilt/MpiLibrary.h"
#include "support/SafeRead.h"

namespace ompxray::mpi {
namespace {

/// The device's allocation that has this byte; empty for host data.
AddressRange deviceMemoryAt(Address Byte) {
  const auto Tables = state().Tables.lock();
  const Allocation *Holder = Tables->findHolder(Byte);
  // The runtime's pinned memory can be the host's side of a mapping.
  return Holder && Holder->targetRange().contains(Byte) &&
                 !Tables->mapsLiveData({Byte, 1})
             ? Holder->targetRange()
             : AddressRange{};
}

/// Calls OnHost(AddressRange, std::uint64_t ElementSize) for the runs among the
/// first Bytes bytes that are the host's. Returns an address in each allocation
/// of a device that has others. With absolute addresses, there can be both.
std::vector<Address> forEachHostRun(const Message &Whole, std::uint64_t Bytes,
                                    auto OnHost) {
  const AddressRange Hull = Whole.hull();
  if (!state().Tables.lock()->holdsAnyOf(Hull)) {
    Whole.forEachRun(Bytes, OnHost);
    return {};
  }
  if (deviceMemoryAt(Hull.Begin).contains(Hull))
    return {Hull.Begin};
  std::vector<Address> OnDevice;
  AddressRange Latest;
  Whole.forEachRun(Bytes, [&](AddressRange Run, std::uint64_t ElementSize) {
    if (Latest.contains(Run.Begin))
      return;
    Latest = deviceMemoryAt(Run.Begin);
    if (Latest.Size)
      OnDevice.push_back(Run.Begin);
    else
      OnHost(Run, ElementSize);
  });
  return OnDevice;
}

} // namespace

Filling fillingOf(const Call &Made) {
  // Only a request with a peer can be cancelled. For a file, Open MPI 4.1
  // leaves that part of the status unset.
  if (!Made.has("qP") || !Made.has("p"))
    return Made.has("zq") ? Filling::Counted : Filling::Whole;
  // MPICH 4.0 gives MPI_Isendrecv the status of some earlier request.
  return Made.has("SX") ? Filling::Unknown : Filling::Cancellable;
}

void Operation::admit(Messages::Unknown Unfollowed) const {
  if (deviceMemoryAt(Unfollowed.Begin).Size)
    return;
  state().noteSkippedCheck({SkipReason::MpiBytesUnknown, Routine});
  publish(HostPointerShown{Unfollowed.Begin});
  if (Unfollowed.MayBeWritten)
    publish(HostPointerEscape{Unfollowed.Begin});
}

void Operation::start(Address StartedAt) const {
  for (const Message &Next : Buffers.Sent)
    forEachHostRun(Next, Message::Whole,
                   [StartedAt](AddressRange Run, std::uint64_t ElementSize) {
                     rebuilt::copyOut(Run, ElementSize, StartedAt);
                   });
  for (const Messages::Unknown Next : Buffers.Unfollowed)
    admit(Next);
}

void Operation::post() {
  LiftedTraps.clear();
  for (const Message &Next : Buffers.Received)
    Next.forEachRun(Message::Whole, [this](AddressRange Run, std::uint64_t) {
      for (const Address Line : {lineOf(Run.Begin), lineOf(Run.end() - 1)})
        if (const ByteMask Trapped =
                traps::readTrapsOf(Line) & bytesOf(Run, Line)) {
          LiftedTraps.emplace_back(Line, Trapped);
          traps::dropChangedReads(Line, Trapped);
        }
    });
}

void Operation::complete(Address Status) {
  std::optional<std::uint64_t> Bytes;
  if (Fills == Filling::Whole || Buffers.Received.empty())
    Bytes = Message::Whole;
  else if (needsStatus() && Status)
    Bytes = bytesReceived(Status, Fills == Filling::Cancellable);
  if (!Bytes)
    return abandon();
  // A short message leaves old values behind it.
  for (const auto &[Line, Trapped] : std::exchange(LiftedTraps, {}))
    if (std::array<std::byte, LineSize> Contents{};
        Fills != Filling::Whole && safeRead(Line, Contents))
      traps::trapReads(Line, Trapped, Contents.data());
  for (const Message &Next : Buffers.Received)
    forEachHostRun(Next, *Bytes, [this](AddressRange Run, std::uint64_t) {
      rebuilt::wrote(Run, Code);
    });
  for (const Messages::Unknown Next : Buffers.Unfollowed)
    if (Next.MayBeWritten)
      admit(Next);
}

void Operation::abandon() const {
  for (const Message &Next : Buffers.Received)
    admit({Next.hull().Begin, true});
}

std::vector<Address> Operation::deviceAddresses() const {
  std::vector<Address> Found;
  for (const auto *Messages : {&Buffers.Sent, &Buffers.Received})
    for (const Message &Next : *Messages)
      if (state().Tables.lock()->holdsAnyOf(Next.hull()))
        std::ranges::copy(forEachHostRun(Next, Message::Whole,
                                         [](AddressRange, std::uint64_t) {}),
                          std::back_inserter(Found));
  for (const Messages::Unknown Next : Buffers.Unfollowed)
    if (deviceMemoryAt(Next.Begin).Size)
      Found.push_back(Next.Begin);
  return Found;
}

} // namespace ompxray::mpi
