// The part of Memory that follows the life of mappings' host data.
#include "model/Memory.h"

namespace ompxray {
namespace {

bool isAliveIn(const Allocation &Mapping, AddressRange Host) {
  return Mapping.hostRange().overlaps(Host) && !Mapping.HostDied &&
         Mapping.isReferenced();
}

} // namespace

void Memory::markDead(Allocation &Mapping, const Site *At) {
  Mapping.HostDied = true;
  Mapping.Past.add(Happening::HostFreed, At);
  ++Orphans;
}

bool Memory::mapsLiveData(AddressRange Host) {
  for (DeviceState &Device : Devices)
    for (const Allocation &Mapping : Device.Table.around(Host))
      if (isAliveIn(Mapping, Host))
        return true;
  return false;
}

std::vector<Allocation> Memory::hostDied(AddressRange Host, const Site *At) {
  std::vector<Allocation> Marked;
  for (DeviceState &Device : Devices)
    for (Allocation &Mapping : Device.Table.around(Host))
      if (isAliveIn(Mapping, Host)) {
        markDead(Mapping, At);
        Marked.push_back(Mapping);
      }
  return Marked;
}

void Memory::tieToFrame(int Number, Address Host, const StackFrame &Frame) {
  // Every construct looks at all of these.
  constexpr std::size_t MaxLocals = 256;
  Allocation *Mapping = table(Number).find({Host, 1});
  const auto IsTied = [Mapping](const auto &Local) {
    return Local.first == Mapping;
  };
  if (Mapping && Mapping->isProgramsOwn() && !Mapping->HostDied &&
      Locals.size() < MaxLocals && std::ranges::none_of(Locals, IsTied))
    Locals.emplace_back(Mapping, Frame);
}

bool Memory::anyReturned(AddressRange Stack, Address StackPointer) const {
  return std::ranges::any_of(Locals, [=](const auto &Local) {
    return Local.second.hasReturned(Stack, StackPointer);
  });
}

std::vector<Memory::LocalMapping> Memory::returned(AddressRange Stack,
                                                   Address StackPointer) const {
  std::vector<LocalMapping> Found;
  for (const auto &[Mapping, Frame] : Locals)
    if (Frame.hasReturned(Stack, StackPointer))
      Found.emplace_back(*Mapping, Frame);
  return Found;
}

std::vector<Memory::LocalMapping> Memory::takeReturned(AddressRange Stack,
                                                       Address StackPointer) {
  std::vector<LocalMapping> Found = returned(Stack, StackPointer);
  for (const auto &[Copy, Frame] : Found) {
    const auto Local =
        std::ranges::find(Locals, Copy.Target,
                          [](const auto &Tied) { return Tied.first->Target; });
    markDead(*Local->first, nullptr);
    Locals.erase(Local);
  }
  return Found;
}

void Memory::threadEnded(AddressRange Stack) {
  for (auto &[Mapping, Frame] : Locals)
    if (Stack.contains(Frame.Range.Begin))
      Frame.Range = {};
}

} // namespace ompxray
