#include "access/DeviceChecker.h"

namespace ompxray::access {

TrackedSection &DeviceChecker::add(const Allocation &Record, bool WithShadow) {
  if (TrackedSection *Old = atTarget(Record.Target))
    remove(*Old);
  const AddressRange Shadow =
      WithShadow ? Blocks.take(TrackedSection::shadowSizeOf(Record))
                 : AddressRange{};
  TrackedSection &New =
      ByTarget.try_emplace(Record.Target, Record, Memory, Shadow, NextSlot)
          .first->second;
  NextSlot += Record.Size / layout::ChunkSize + 1;
  New.LacksHost = Record.isBlock() || !Shadow.Begin;
  if (!New.LacksHost)
    ByHost[Record.Host] = &New;
  if (!New.LacksHost && Record.Size <= sizeof(Address))
    Scalars.emplace(Record.Name, &New);
  HasChanged = true;
  return New;
}

void DeviceChecker::remove(TrackedSection &Gone) {
  if (const auto Found = ByHost.find(Gone.record().Host);
      Found != ByHost.end() && Found->second == &Gone)
    ByHost.erase(Found);
  Scalars.erase({Gone.record().Name, &Gone});
  Blocks.retire(Gone.shadow());
  ByTarget.erase(Address{Gone.record().Target});
  HasChanged = true;
}

TrackedSection *DeviceChecker::atTarget(Address Inside) {
  const auto Above = ByTarget.upper_bound(Inside);
  if (Above == ByTarget.begin())
    return nullptr;
  TrackedSection &Lower = std::prev(Above)->second;
  return Lower.record().targetRange().contains(Inside) ? &Lower : nullptr;
}

std::vector<TrackedSection *> DeviceChecker::atHost(AddressRange Host) {
  std::vector<TrackedSection *> Found;
  auto Next = ByHost.upper_bound(Host.Begin);
  if (Next != ByHost.begin())
    --Next;
  for (; Next != ByHost.end() && Next->first < Host.end(); ++Next)
    if (!Next->second->LacksHost && Next->second->range().overlaps(Host))
      Found.push_back(Next->second);
  return Found;
}

std::vector<TrackedSection *> DeviceChecker::named(const Variable *Name) {
  std::vector<TrackedSection *> Found;
  for (auto Next = Scalars.lower_bound({Name, nullptr});
       Next != Scalars.end() && Next->first == Name; ++Next)
    Found.push_back(Next->second);
  return Found;
}

bool DeviceChecker::kernelStarting(Running &Kernel) {
  if (HasChanged) {
    std::vector<layout::Section> Sections;
    Sections.reserve(ByTarget.size());
    for (const auto &[Target, Section] : ByTarget)
      Sections.push_back(Section.published());
    HasChanged = !Channel.setSections(Sections);
  }
  Kernels.push_back(&Kernel);
  LaunchSections All;
  for (const Running *Each : Kernels) {
    // With the states as they are now.
    for (const layout::Section &Alias : Each->Extra.Shifted)
      if (const TrackedSection *Section = atTarget(Alias.Begin))
        All.Shifted.emplace_back(Section->published()).Base = Alias.Base;
    for (const Address Pointer : Each->Extra.Pointers)
      if (const TrackedSection *Section =
              Channel.isShiftedBase(Pointer) ? atTarget(Pointer) : nullptr)
        All.Shifted.emplace_back(Section->published()).Base = Pointer;
    for (const layout::Section &Special : Each->Extra.Special)
      All.Special.insert(Special.Use == layout::Policy::Allow
                             ? All.Special.begin()
                             : All.Special.end(),
                         Special);
  }
  const bool IsChecked = Channel.publish(std::move(All));
  Kernel.Ticket = Blocks.kernelStarting();
  return IsChecked;
}

KernelChannel::Messages DeviceChecker::kernelEnded(const Running &Kernel) {
  std::erase(Kernels, &Kernel);
  Blocks.kernelEnded(Kernel.Ticket);
  return Channel.takeRecords([&](const layout::Record &Entry) {
    return Entry.KernelLine == Kernel.KernelLine ||
           std::ranges::count(Kernels, Entry.KernelLine,
                              &Running::KernelLine) == 0;
  });
}

} // namespace ompxray::access
