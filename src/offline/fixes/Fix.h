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
    RemoveClause,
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

/// One way to mend a finding. Its edits are exact if nothing stands in their
/// way.
struct Fix {
  /// What has to be said before the steps.
  const char *LeadIn = "";
  std::vector<FixStep> Steps;
  /// Empty if one of the steps cannot be made.
  std::vector<Edit> Edits;
  Obstacle Why = Obstacle::None;
  /// It changes only one kernel, and so leaves other findings on that data as
  /// they are.
  bool IsLocal = false;
  OldValues Replaced = OldValues::AreNotMeant;
};

} // namespace ompxray
