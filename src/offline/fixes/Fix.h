// The change to the source that mends a finding.
#pragma once

#include "offline/fixes/Edit.h"

namespace ompxray {

enum class Obstacle : std::uint8_t {
  None,
#define OMPXRAY_OBSTACLE(Enumerator, Sentence) Enumerator,
#include "offline/fixes/Obstacles.def"
};

/// One change, as it is told to the user.
struct FixStep {
  enum class Action : std::uint8_t {
    AddClause,
    Replace,
    InsertBefore,
    InsertAfter,
    RemoveDirective,
  };

  Action What;
  Place Where;
  /// The clause, item or directive.
  std::string Text;
  /// What it replaces.
  std::string Old;
};

/// A fix has no steps where the mistake needs a change of design. Its edits are
/// exact if nothing stands in their way.
struct Fix {
  /// What has to be said before the steps.
  const char *LeadIn = "";
  std::vector<FixStep> Steps;
  std::vector<Edit> Edits;
  Obstacle Why = Obstacle::None;
  /// The file that the obstacle's sentence names, if it names one.
  std::string File;
  /// The loop around which wasted data could stay mapped.
  std::optional<Place> Loop;
};

} // namespace ompxray
