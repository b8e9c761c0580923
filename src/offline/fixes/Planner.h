// Plans the edits for the findings of a report.
#pragma once

#include "explain/Diagnostic.h"
#include "offline/fixes/ProgramSources.h"

namespace ompxray {

/// The exact edits of one process's findings so far, with their variables.
using ClaimedEdits = std::multimap<std::string, std::pair<Edit, std::string>>;

/// Found must have a remedy. If the plan has steps, they become its fix. An
/// edit that conflicts with a claimed one is for review, or else neither would
/// ever be applied.
PlannedEdits planEdits(ProgramSources &Sources, Diagnostic &Found,
                       ClaimedEdits &Claimed);

/// One way to mend a finding, for a run to prove.
struct Candidate {
  std::vector<Edit> Edits;
  /// As a `fix:` line has it.
  std::string Steps;
  /// As in Fix.
  bool IsLocal = false;
  OldValues Replaced = OldValues::AreNotMeant;
};

struct Candidates {
  /// The likeliest first.
  std::vector<Candidate> All;
  /// Why there are none; may be empty.
  std::string Lack;
};

/// Found must have a remedy.
Candidates candidatesFor(ProgramSources &Sources, const Diagnostic &Found);

} // namespace ompxray
