// Judges a directive's clauses before the runtime acts on them.
#pragma once

#include "checks/Evidence.h"
#include "model/Clause.h"
#include "model/Finding.h"

namespace ompxray {

struct DirectiveVerdict {
  /// They refer to the directive, so report them before it changes.
  std::vector<LazyFinding> Findings;
  /// One of the findings is why the runtime is about to abort.
  bool Aborts = false;
  /// Some section will become a new mapping.
  bool MapsNewData = false;
};

DirectiveVerdict judgeClauses(Evidence &Known, const Clauses &Directive);

} // namespace ompxray
