#include "checks/races/QuietInputs.h"

namespace ompxray::races {
namespace {

using WokenLoads = std::set<const layout::RaceSite *>;

/// A load may see half of a change, and then at worst goes unrecorded.
void setQuietRange(layout::RaceSite &Load, AddressRange Range) {
  std::atomic_ref(Load.QuietSize) = 0;
  std::atomic_ref(Load.QuietBegin) = Range.Begin;
  std::atomic_ref(Load.QuietSize) = Range.Size;
}

} // namespace

QuietInputs::~QuietInputs() {
  const auto All = Silenced.lock();
  for (const auto &[Input, Load] : *All)
    setQuietRange(*Load, {});
}

bool QuietInputs::silence(layout::RaceSite &Load, const Region &Input) {
  if (hasWritten(Input) || lockTheOnly<WokenLoads>()->contains(&Load))
    return false;
  const auto All = Silenced.lock();
  if (hasWritten(Input))
    return false;
  All->emplace(&Input, &Load);
  setQuietRange(Load, Input.Alloc.targetRange());
  return true;
}

bool QuietInputs::noteWrite(const Region &Output) {
  std::vector<layout::RaceSite *> Woken;
  {
    const auto All = Silenced.lock();
    Output.LastWriter = Launch;
    for (const auto &[Input, Load] : *All)
      if (Input == &Output)
        setQuietRange(*Woken.emplace_back(Load), {});
  }
  if (!Woken.empty())
    lockTheOnly<WokenLoads>()->insert(Woken.begin(), Woken.end());
  return Woken.empty();
}

} // namespace ompxray::races
