#include "findings/CheckContext.h"

#include "symbols/CallStack.h"

namespace ompxray {

Allocation CheckContext::currentFormOf(const Allocation &Mapping) {
  const auto Locked = Tables.lock();
  const auto IsIt = [&Mapping](const Allocation &Other) {
    return Other.Host == Mapping.Host && Other.CreatedAt == Mapping.CreatedAt;
  };
  if (const Allocation *Live = Locked->findHolder(Mapping.Target);
      Live && IsIt(*Live))
    return *Live;
  const auto *Released = Locked->findReleasedHost(Mapping.Device, Mapping.Host);
  return Released && IsIt(Released->Was) ? Released->Was : Mapping;
}

const Site &CheckContext::siteOf(Address Caller) {
  std::vector<Address> Stack = callersOf(Caller);
  Stack.insert(Stack.begin(), Caller);
  const std::size_t Key = hashOfRange(Stack);
  if (const auto Known = CallSites.lock(); Known->contains(Key))
    return Known->at(Key);
  const Site New = Program.firstOwnCall(Stack);
  return CallSites.lock()->try_emplace(Key, New).first->second;
}

std::vector<DeviceSnapshot> CheckContext::namedSnapshot(int NumberOrAll) {
  std::vector<DeviceSnapshot> Devices = Tables.lock()->snapshot(NumberOrAll);
  for (DeviceSnapshot &Each : Devices)
    for (auto *Records : {&Each.Mappings, &Each.Blocks})
      for (Allocation &Alloc : *Records)
        if (const Variable *Given = Names.of(Alloc))
          Alloc.Name = Given;
  return Devices;
}

} // namespace ompxray
