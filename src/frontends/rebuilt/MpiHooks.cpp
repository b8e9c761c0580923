// The functions that the pass calls around MPI.
#include "frontends/rebuilt/HostAccess.h"
#include "frontends/rebuilt/MpiRequests.h"

using namespace ompxray;

namespace {

/// What the hook before a call leaves for the one after it.
struct OpenCall {
  mpi::Operation Own;
  /// As they were, since MPI replaces those that it ends.
  std::vector<mpi::Request> Requests;
  /// Of a packed buffer.
  std::int64_t Position = 0;
  /// In place of the statuses that the program ignores.
  std::vector<std::uint64_t> Statuses;
};

/// By their words. Calls nest where the program wraps MPI, or MPI calls it
/// back.
using OpenCalls = std::map<const std::int64_t *, OpenCall>;

void beforeMpiCall(mpi::Call &Made, OpenCall &Open, Address Code) {
  Open = {{mpi::messagesOf(Made), std::string(Made.name()), Code,
           mpi::fillingOf(Made)}};
  if (!mpi::loadedAbi())
    return Open.Own.start(Code);
  if (!Made.has("P"))
    Open.Own.start(Code);
  if (Made.has("oa"))
    Open.Position = Made.entryAt(Made.find("oa"));
  for (const mpi::Request &Given : Made.requests("A"))
    mpi::startRequest(Given, Made.name(), Code);
  for (const mpi::Request &Given : Made.requests("F"))
    mpi::freeRequest(Given);

  Open.Requests = Made.requests("Ww");
  bool NeedsStatus = Open.Own.needsStatus();
  for (const mpi::Request &Given : Open.Requests)
    NeedsStatus |= mpi::awaitRequest(Given, Made.name(), Code);
  if (NeedsStatus)
    Made.demandStatus(Open.Statuses);
}

void afterMpiCall(const mpi::Call &Made, OpenCall &Open) {
  if (Made.hasFailed()) {
    Open.Own.abandon();
    std::ranges::for_each(Open.Requests, mpi::abandonRequest);
    return;
  }
  if (const std::vector<mpi::Request> New = Made.requests("QqP"); !New.empty())
    return mpi::addRequest(New[0], std::move(Open.Own), Made.has("P"));
  Open.Own.complete(Made.status());
  if (Made.has("oa")) {
    Open.Own.Buffers = mpi::packedBytesOf(Made, Open.Position);
    Open.Own.start(Open.Own.Code);
    Open.Own.complete(0);
  }
  if (!Open.Requests.empty())
    for (const auto &[Index, Status] : Made.completions())
      mpi::completeRequest(Open.Requests[Index], Status);
}

} // namespace

OMPXRAY_HOOK void ompxray_mpi_call(const char *Description, std::int64_t *Words,
                                   std::uint32_t Binding) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (!rebuilt::mayHaveTraps())
    return;
  runGuarded([&] {
    mpi::Call Made(Description, Words, Binding);
    beforeMpiCall(Made, ThreadLocal<OpenCalls>::get()[Words], Code);
  });
}

OMPXRAY_HOOK void ompxray_mpi_returned(const char *Description,
                                       std::int64_t *Words,
                                       std::uint32_t Binding) {
  if (!rebuilt::mayHaveTraps())
    return;
  runGuarded([&] {
    if (const auto Open = ThreadLocal<OpenCalls>::get().extract(Words);
        Open && mpi::loadedAbi())
      afterMpiCall({Description, Words, Binding}, Open.mapped());
  });
}
