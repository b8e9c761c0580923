#include "report/TargetRegions.h"

#include <algorithm>

namespace ompxray {

std::vector<Place> TargetRegions::placesOf(bool HaveRun) const {
  std::vector<Place> Places;
  for (const auto &[Key, Each] : All)
    if (Each.HasRun == HaveRun)
      Places.push_back(Each.Where);
  std::sort(Places.begin(), Places.end());
  return Places;
}

} // namespace ompxray
