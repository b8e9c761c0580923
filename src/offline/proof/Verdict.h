// Whether a run after some edits behaves at least as well as the run before.
#pragma once

#include "offline/proof/Bench.h"

namespace ompxray {

/// What the output of a proven run has shown, from the weakest on.
enum class Evidence : std::uint8_t { Unchanged, AsOnHost, PassesOwnCheck };

struct Verdict {
  /// Empty if it holds.
  std::string Objection;
  /// More edits cannot help, since these have broken what was right.
  bool IsFinal = false;
  Evidence Shown = Evidence::Unchanged;
};

/// After is a run of what Program has built last; it may be run again.

Verdict judge(Bench &Program, const Outcome &Before, const Outcome &After,
              OldValues Replaced);

} // namespace ompxray
