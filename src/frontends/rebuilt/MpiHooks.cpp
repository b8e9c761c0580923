// The functions that the pass calls around MPI. A send reads its buffer when it
// starts, and a receive has written its buffer when it completes.
#include "frontends/rebuilt/HostAccess.h"
#include "frontends/rebuilt/MpiCall.h"

using namespace ompxray;

namespace {

struct MpiOperation {
  std::vector<mpi::Message> Messages;
  /// The return address of the hook before the call that made it.
  Address Code = 0;
  bool IsPersistent = false, IsActive = true;
};

/// By mpi::Call::requests.
using OpenRequests = std::unordered_map<std::uint32_t, MpiOperation>;

/// What this thread's call was given.
struct OpenCall {
  MpiOperation Own;
  std::vector<std::uint32_t> Requests;
};

/// Whether host data is there that is mapped, or was lately. A device address
/// is not.
bool isWatchedBuffer(Address Buffer) {
  if (!couldBeAddress(Buffer))
    return false;
  const auto Tables = state().Tables.lock();
  if (Tables->mapsLiveData({Buffer, 1}))
    return true;
  if (Tables->findHolder(Buffer))
    return false;
  for (int Number = 0; Number < Tables->deviceCount(); ++Number)
    if (Tables->findReleasedHost(Number, Buffer))
      return true;
  const traps::ReadTraps First = traps::readTrapsIn({Buffer, 1});
  return First.IsAwaited || First.TrappedWords;
}

void startOperation(const MpiOperation &Started, Address Code) {
  for (const mpi::Message &Next : Started.Messages)
    if (Next.IsSent && Next.Element)
      Next.forEachRun([Code](AddressRange Bytes, std::uint64_t ElementSize) {
        rebuilt::copyOut(Bytes, ElementSize, Code);
      });
    else if (Next.IsSent)
      state().noteSkippedCheck({SkipReason::MpiBytesUnknown});
}

void completeOperation(const MpiOperation &Done) {
  for (const mpi::Message &Next : Done.Messages)
    if (Next.IsReceived && Next.Element)
      Next.forEachRun([&Done](AddressRange Bytes, std::uint64_t) {
        rebuilt::write(Bytes, Done.Code);
      });
    else if (Next.IsReceived)
      publish(HostPointerEscape{Next.Buffer});
}

/// A completed request is replaced by the null one, unless it is persistent.
void completeRequests(const mpi::Call &Made,
                      std::span<const std::uint32_t> Before) {
  const std::vector<std::uint32_t> After = Made.requests("WT");
  std::vector<MpiOperation> Completed;
  {
    const auto Open = lockTheOnly<OpenRequests>();
    for (std::size_t Index = 0; Index < Before.size(); ++Index) {
      const auto Found = Open->find(Before[Index]);
      if (Found == Open->end() || !Found->second.IsActive ||
          (After[Index] == Before[Index] && Made.has('T')))
        continue;
      Completed.push_back(Found->second);
      Found->second.IsActive = false;
      if (!Found->second.IsPersistent)
        Open->erase(Found);
    }
  }
  std::ranges::for_each(Completed, completeOperation);
}

void startRequests(const mpi::Call &Made, Address Code) {
  for (const std::uint32_t Request : Made.requests("A")) {
    MpiOperation Started;
    if (const auto Open = lockTheOnly<OpenRequests>();
        Open->contains(Request)) {
      Open->at(Request).IsActive = true;
      Started = Open->at(Request);
    }
    startOperation(Started, Code);
  }
}

} // namespace

OMPXRAY_HOOK void ompxray_mpi_call(const char *Roles, const std::int64_t *Words,
                                   std::uint32_t Binding) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (!rebuilt::mayHaveTraps())
    return;
  runGuarded([&] {
    const mpi::Call Made(Roles, Words, Binding);
    // A persistent request is often made before its buffer is mapped.
    const auto IsHostAddress = [](Address Buffer) {
      return couldBeAddress(Buffer) &&
             !state().Tables.lock()->findHolder(Buffer);
    };
    const bool IsPersistent = Made.has('P');
    OpenCall &Open = ThreadLocal<OpenCall>::get();
    Open = {{Made.messages(IsPersistent && Made.has('p') ? +IsHostAddress
                                                         : isWatchedBuffer),
             Code, IsPersistent, !IsPersistent},
            Made.requests("WT")};
    if (!IsPersistent)
      startOperation(Open.Own, Code);
    startRequests(Made, Code);
    if (Made.has('F'))
      mpi::forgetFootprints();
  });
}

OMPXRAY_HOOK void ompxray_mpi_returned(const char *Roles,
                                       const std::int64_t *Words,
                                       std::uint32_t Binding) {
  if (!rebuilt::mayHaveTraps())
    return;
  runGuarded([&] {
    const mpi::Call Made(Roles, Words, Binding);
    OpenCall Open = std::exchange(ThreadLocal<OpenCall>::get(), {});
    const std::vector<std::uint32_t> New = Made.requests("QP");
    if (New.empty())
      completeOperation(Open.Own);
    else if (Open.Own.IsPersistent ||
             std::ranges::count(Open.Own.Messages, true,
                                &mpi::Message::IsReceived))
      (*lockTheOnly<OpenRequests>())[New[0]] = std::move(Open.Own);
    else
      lockTheOnly<OpenRequests>()->erase(New[0]);
    completeRequests(Made, Open.Requests);
  });
}
