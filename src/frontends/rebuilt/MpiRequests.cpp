#include "frontends/rebuilt/MpiRequests.h"

#include "runtime/State.h"

namespace ompxray::mpi {
namespace {

struct OpenRequest {
  /// MPI lets only one thread at a time start or complete a request.
  std::shared_ptr<Operation> Its;
  /// For the events; 0 if it uses no device memory, and so has none.
  std::uint64_t Number = 0;
  bool IsPersistent = false, IsActive = false;
};

/// By handle, then by the variable that first had it. MPI gives one handle to
/// all the sends that it completes at once.
using OpenRequests = std::map<std::pair<Handle, Address>, OpenRequest>;

/// The request in that variable, or else all that have its handle, since the
/// program may have moved it.
auto entriesOf(OpenRequests &Open, const Request &Given) {
  if (const auto Exact = Open.find({Given.Value, Given.Variable.Begin});
      Exact != Open.end())
    return std::pair(Exact, std::next(Exact));
  return std::pair(Open.lower_bound({Given.Value, 0}),
                   Open.upper_bound({Given.Value, ~Address{0}}));
}

enum class Change : std::uint8_t { None, Start, Complete, Free };

/// Returns the entries as they were before.
std::vector<OpenRequest> changeRequest(const Request &Given, Change What) {
  std::vector<OpenRequest> Before;
  const auto Open = lockTheOnly<OpenRequests>();
  for (auto [Next, End] = entriesOf(*Open, Given); Next != End;) {
    OpenRequest &Entry = Next->second;
    Before.push_back(Entry);
    if (What != Change::None)
      Entry.IsActive = What == Change::Start;
    const bool Ends = What == Change::Free ||
                      (What == Change::Complete && !Entry.IsPersistent);
    Next = Ends ? Open->erase(Next) : std::next(Next);
  }
  return Before;
}

void publishEnd(const OpenRequest &Ended, bool MayRestart) {
  if (Ended.Number)
    publish(RequestEnd{Ended.Number, MayRestart});
}

/// Code that was not rebuilt may have ended the handle's earlier requests.
std::vector<OpenRequest> insertRequest(const Request &Given,
                                       const OpenRequest &New) {
  const auto CanShareHandle = [](const OpenRequest &Entry) {
    return !Entry.IsPersistent && Entry.Its->Buffers.Received.empty();
  };
  const OpenRequests::key_type Key{Given.Value, Given.Variable.Begin};
  std::vector<OpenRequest> Ended;
  const auto Open = lockTheOnly<OpenRequests>();
  for (auto Next = Open->lower_bound({Given.Value, 0});
       Next != Open->end() && Next->first.first == Given.Value;
       Next = Open->erase(Next)) {
    if (CanShareHandle(New) && CanShareHandle(Next->second))
      break;
    Ended.push_back(Next->second);
  }
  if (const auto [Entry, IsNew] = Open->try_emplace(Key, New); !IsNew)
    Ended.push_back(std::exchange(Entry->second, New));
  return Ended;
}

} // namespace

void addRequest(const Request &New, Operation Its, bool IsPersistent) {
  static constinit std::atomic<std::uint64_t> Numbers = 0;
  if (!IsPersistent)
    Its.post();
  const std::vector<Address> Targets = Its.deviceAddresses();
  const OpenRequest Entry{std::make_shared<Operation>(std::move(Its)),
                          Targets.empty() ? 0 : ++Numbers, IsPersistent,
                          !IsPersistent};
  for (const OpenRequest &Old : insertRequest(New, Entry))
    publishEnd(Old, false);
  if (Entry.Number)
    publish(RequestCreate{{Entry.Number, Entry.Its->Routine, Entry.Its->Code},
                          Targets,
                          New.Variable,
                          Entry.IsActive});
}

void startRequest(const Request &Given, std::string_view Routine,
                  Address Code) {
  for (const OpenRequest &Entry : changeRequest(Given, Change::Start)) {
    if (Entry.Number)
      publish(RequestUse{Entry.Number, Routine, Code});
    Entry.Its->start(Code);
    Entry.Its->post();
  }
}

bool awaitRequest(const Request &Given, std::string_view Routine,
                  Address Code) {
  bool NeedsStatus = false;
  for (const OpenRequest &Entry : changeRequest(Given, Change::None)) {
    if (Entry.IsActive && Entry.Number)
      publish(RequestUse{Entry.Number, Routine, Code});
    NeedsStatus |= Entry.IsActive && Entry.Its->needsStatus();
  }
  return NeedsStatus;
}

void completeRequest(const Request &Given, Address Status) {
  for (const OpenRequest &Entry : changeRequest(Given, Change::Complete)) {
    publishEnd(Entry, Entry.IsPersistent);
    if (Entry.IsActive)
      Entry.Its->complete(Status);
  }
}

void abandonRequest(const Request &Given) {
  for (const OpenRequest &Entry : changeRequest(Given, Change::Complete)) {
    publishEnd(Entry, Entry.IsPersistent);
    if (Entry.IsActive)
      Entry.Its->abandon();
  }
}

void freeRequest(const Request &Given) {
  for (const OpenRequest &Entry : changeRequest(Given, Change::Free)) {
    publishEnd(Entry, false);
    if (Entry.IsActive)
      Entry.Its->abandon();
  }
}

} // namespace ompxray::mpi
