// The ways to mend one finding, from the likeliest on, and the places of its
// remedy in the source.
#pragma once

#include "explain/Diagnostic.h"
#include "offline/fixes/FixBuilder.h"
#include "offline/fixes/ProgramSources.h"

#include <deque>

namespace ompxray {

class Plan {
public:
  /// Found must have a remedy.
  Plan(ProgramSources &Sources, const Diagnostic &Found)
      : Found(Found), Facts(*Found.Mend), Sources(Sources) {}

  /// Where may be empty in all three.
  std::optional<SourcePoint> pointAt(const Place &Where);
  std::optional<SourceDirective> directiveAt(const Place &Where);
  /// Only the frames that have an outline.
  SourceStack stackOf(std::span<const Place> Places);
  /// Of the code that the finding is about.
  SourceStack stack() { return stackOf(Facts.Stack); }
  /// Empty unless its file is among those that have been looked at.
  std::optional<SourcePoint> pointOf(const OutlinedUnit::Site &Where) const;

  /// Begins a way that is exact, unless an obstacle is noted.
  FixBuilder &way();
  /// Takes a way that has been tried out, and has proved to be exact.
  void adopt(FixBuilder Trial);
  /// Begins a way that only a run can prove.
  FixBuilder &guess();
  /// It holds for the ways that are begun from now on.
  void noteObstacle(Obstacle Why, bool Applies = true);
  /// Why there is no way, if none is found.
  void noteLack(Obstacle Why, bool Applies = true);

  /// Those with edits first. Never empty, since the last resort is a fix that
  /// has only an obstacle.
  std::vector<Fix> finish();

  const Diagnostic &Found;
  const Remedy &Facts;
  /// The file that an obstacle's sentence names, if it names one.
  std::string File;
  /// The loop around which wasted data could stay mapped.
  std::optional<Place> Loop;

private:
  ProgramSources &Sources;
  /// With the name that findings have for each.
  std::map<std::shared_ptr<const OutlinedFile>, std::string> Opened;
  std::deque<FixBuilder> Ways;
  Obstacle Doubt = Obstacle::None, Lack = Obstacle::None;
};

} // namespace ompxray
