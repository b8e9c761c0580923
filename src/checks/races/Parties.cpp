#include "checks/races/Parties.h"

namespace ompxray::races {

KernelParty partyOf(const layout::RaceSite &Site, const Strand &By,
                    bool IsOfTeams) {
  const Share &Work = IsOfTeams ? By.OfTeams : By.OfThreads;
  return {describeSite(Site),
          By.Team,
          By.Thread,
          Work.Kind,
          Work.Iteration,
          Work.Construct,
          (By.Locks & ~ReductionLock) != 0,
          (By.Locks & ReductionLock) != 0};
}

SharedLocal localAt(const Team &Of, const layout::RaceSite &Site,
                    Address Target) {
  if (Site.ByValue)
    return {.Name = Site.ByValue, .IsByValue = true};
  for (const auto &[Begin, Local] : Of.Locals)
    if (AddressRange{Begin, Local->Size}.contains(Target))
      return {Local->Name,
              Local->ElementSize
                  ? std::optional((Target - Begin) / Local->ElementSize)
                  : std::nullopt};
  return {};
}

} // namespace ompxray::races
