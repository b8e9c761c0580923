#include "checks/waste/Recorder.h"

#include "model/HostHeap.h"
#include "model/HostTraps.h"

#include <utility>

namespace ompxray::waste {

std::size_t Recorder::indexOf(AddressRange Host, const Variable *Name) {
  constexpr std::size_t MaxAllocations = 4096;
  if (const auto Later = Live.upper_bound(Host.Begin);
      Later != Live.begin() &&
      States[std::prev(Later)->second].Host.contains(Host.Begin))
    return std::prev(Later)->second;
  const auto Object = TheHostHeap.containing(Host.Begin);
  if (Object) {
    Host = Object->Range;
    TheHostHeap.watch(Host.Begin);
  }
  const Address Allocator = Object ? TheHostHeap.allocatorOf(Host.Begin) : 0;
  std::size_t Index = States.size();
  if (const auto Same = Freed.find({Allocator, Host.Size});
      Same != Freed.end()) {
    Index = Freed.extract(Same).mapped();
  } else if (!Host.Size || Index == MaxAllocations) {
    Result.IsCutShort |= Host.Size != 0;
    return None;
  } else {
    States.emplace_back();
    Result.Allocations.push_back({Allocator, Host.Size, Name});
  }
  States[Index].Host = Host;
  return Live[Host.Begin] = Index;
}

void Recorder::add(std::size_t Index, RecordedStep::Action What, const Site *At,
                   Site Through, std::uint64_t Bytes) {
  constexpr std::size_t MaxSteps = 512;
  if (Index == None)
    return;
  State &Own = States[Index];
  std::vector<RecordedStep> &Steps = Result.Allocations[Index].Steps;
  auto Key = std::pair(What, std::move(Through));
  auto Found = Own.Steps.find(Key);
  if (Found == Own.Steps.end()) {
    if (Steps.size() == MaxSteps) {
      Result.IsCutShort = true;
      return;
    }
    Steps.push_back({What, At, Key.second});
    Found = Own.Steps.emplace(std::move(Key), Steps.size() - 1).first;
  }
  const std::size_t Step = Found->second;
  ++Steps[Step].Count;
  Steps[Step].Bytes += Bytes;
  if (const std::size_t Before = std::exchange(Own.Last, Step); Before != None)
    ++Steps[Before].Next[Step];
  if (What == RecordedStep::Action::Launch)
    Own.LastLaunch = Step;
}

void Recorder::noteUse(std::size_t Index, const DeviceUse &Use) {
  if (Index == None || States[Index].LastLaunch == None)
    return;
  RecordedStep &Launch =
      Result.Allocations[Index].Steps[States[Index].LastLaunch];
  Launch.ReadsSent |= Use.ReadsCopiedValues;
  Launch.Writes |= Use.Writes;
}

void Recorder::hostFreed(AddressRange Host) {
  for (auto Next = Live.lower_bound(Host.Begin);
       Next != Live.end() && Next->first < Host.end();
       Next = Live.erase(Next)) {
    State &Own = States[Next->second];
    unwatchReads(Own);
    unwatchWrites(Next->second);
    Freed.emplace(std::pair(Result.Allocations[Next->second].Allocator,
                            std::exchange(Own.Host, {}).Size),
                  Next->second);
    Own.AwaitsWrite = false;
  }
}

void Recorder::watch(std::size_t Index, bool IsMapped) {
  if (Index == None)
    return;
  State &Own = States[Index];
  if (!std::exchange(Own.AwaitsRead, true))
    traps::await(Own.Host, 1);
  Own.AwaitsWrite = true;
  if (!IsMapped && !std::exchange(Own.TrapsWrites, true))
    traps::trapWrites(Own.Host);
}

void Recorder::unwatchReads(State &Own) {
  if (std::exchange(Own.AwaitsRead, false))
    traps::await(Own.Host, -1);
}

void Recorder::unwatchWrites(std::size_t Index) {
  if (Index != None && std::exchange(States[Index].TrapsWrites, false))
    traps::untrapWrites(States[Index].Host);
}

void Recorder::unwatchAll() {
  for (const auto &[Begin, Index] : Live) {
    unwatchReads(States[Index]);
    unwatchWrites(Index);
  }
}

std::vector<std::size_t> Recorder::takeWatched(AddressRange Bytes,
                                               bool Writes) {
  std::vector<std::size_t> Taken;
  auto Next = Live.upper_bound(Bytes.Begin);
  if (Next != Live.begin())
    --Next;
  for (; Next != Live.end() && Next->first < Bytes.end(); ++Next) {
    State &Own = States[Next->second];
    if (!Own.Host.overlaps(Bytes) ||
        !(Writes ? Own.AwaitsWrite : Own.AwaitsRead))
      continue;
    Taken.push_back(Next->second);
    Own.AwaitsWrite &= !Writes;
    Writes ? unwatchWrites(Next->second) : unwatchReads(Own);
  }
  return Taken;
}

} // namespace ompxray::waste
