// Which of the program's target regions have run.
#pragma once

#include "source/Place.h"

#include <cstdint>
#include <map>
#include <vector>

namespace ompxray {

/// The kernels that a template makes of one directive are one region.
class TargetRegions {
public:
  /// Regions with equal keys are one, which has run if any has.
  void add(const std::string &Key, const Place &Where, bool HasRun) {
    All.try_emplace(Key, Where).first->second.HasRun |= HasRun;
  }
  /// Between processes, a region is known by its place.
  void add(const Place &Where, bool HasRun) {
    add((Where.File.empty() ? Where.Function : Where.File) + ':' +
            std::to_string(Where.Line),
        Where, HasRun);
  }

  std::uint64_t count() const { return All.size(); }
  /// In the order of their places.
  std::vector<Place> placesOf(bool HaveRun) const;

private:
  struct Region {
    Place Where;
    bool HasRun = false;
  };

  std::map<std::string, Region> All;
};

} // namespace ompxray
