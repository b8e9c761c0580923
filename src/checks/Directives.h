// Judges a directive's clauses before the runtime acts on them.
#pragma once

#include "checks/CheckContext.h"
#include "model/Diagnostic.h"
#include "model/MapItem.h"

namespace ompxray {

struct DirectiveVerdict {
  /// They refer to the directive, so report them before it changes.
  std::vector<LazyFinding> Findings;
  /// One of the findings is why the runtime is about to abort.
  bool Aborts = false;
  /// Some section will become a new mapping.
  bool MapsNewData = false;
};

/// What the table says of a directive's clauses as a whole. The two usual
/// answers spare the judge any further lock.
enum class Survey : std::uint8_t { AllPresent, AllAbsent, Mixed };
Survey survey(MappingTable &Table, std::span<const MapItem> All);

DirectiveVerdict judgeClauses(CheckContext &Ctx,
                              const DirectiveItems &Directive, Survey Seen);

} // namespace ompxray
