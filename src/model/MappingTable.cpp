#include "model/MappingTable.h"

#include "support/Hash.h"

namespace ompxray {

MappingTable::Match MappingTable::lookup(AddressRange Section) {
  Allocation *&Hit = RecentHits[hashOf(Section.Begin) % RecentHits.size()];
  if (Hit && Hit->Host == Section.Begin)
    return {Hit, Section.Size <= Hit->Size};
  const auto Above = Entries.upper_bound(Section.Begin);
  if (Above != Entries.begin()) {
    Allocation &Lower = editable(*std::prev(Above));
    if (Lower.Host == Section.Begin && Lower.Size)
      Hit = &Lower;
    if (Lower.hostRange().contains(Section.Begin))
      return {&Lower, Lower.hostRange().contains(Section)};
    if (Section.Size == 0 && Section.Begin < Lower.HostBase)
      return {&Lower, true};
  }
  if (Above != Entries.end()) {
    Allocation &Upper = editable(*Above);
    if (Section.Size == 0 ? Section.Begin >= Upper.HostBase
                          : Section.contains(Upper.Host))
      return {&Upper, Section.Size == 0};
  }
  return {};
}

void MappingTable::erase(Address Host) {
  RecentHits[hashOf(Host) % RecentHits.size()] = nullptr;
  if (const auto Found = Entries.find(Host); Found != Entries.end())
    Entries.erase(Found);
}

const Allocation *MappingTable::nearest(Address Host) const {
  const auto Above = Entries.upper_bound(Host);
  const Allocation *Upper = Above == Entries.end() ? nullptr : &*Above;
  if (Above == Entries.begin())
    return Upper;
  const Allocation *Lower = &*std::prev(Above);
  return Upper && Upper->Host - Host < Host - Lower->hostRange().end() ? Upper
                                                                       : Lower;
}

Presence MappingTable::presenceOf(std::span<const MapItem> Items) {
  std::size_t Present = 0, Absent = 0;
  for (const MapItem &Item : Items) {
    const auto [Entry, Contained] = lookup(Item.Section);
    Absent += !Entry;
    Present += Contained && Entry->isReferenced() && !Entry->isDangling();
  }
  return Present == Items.size()  ? Presence::All
         : Absent == Items.size() ? Presence::None
                                  : Presence::Mixed;
}

} // namespace ompxray
