// The findings of a run, under names that edits do not change.
#pragma once

#include "offline/proof/Revision.h"

namespace ompxray {

struct Target {
  /// Found comes from a run of that revision.
  Target(const Diagnostic &Found, const Revision &Sources);

  /// Tells one of its candidates from the others, in any revision.
  std::string nameOf(const Candidate &Way, const Revision &Sources) const;

  Diagnostic Found;
  /// Its kind, variable and line.
  std::string Key;
  /// The allocation that it is about; empty if it is about none.
  std::string Data;
  /// Both, and the calls that have led there. One line can be wrong for
  /// several.
  std::string Occurrence;
  Candidates Ways;
};

} // namespace ompxray
