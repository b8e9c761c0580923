// Words planned fixes, and the lengths that advice needs.
#pragma once

#include "explain/Describer.h"
#include "fixes/Fix.h"

namespace ompxray {

/// Gives the diagnostic its edits. If the plan has steps, they become its fix,
/// after LeadIn.
void describeFix(const Fix &Planned, std::string_view LeadIn, Diagnostic &Into);

/// How advice names all that a bad pointer leads to.
struct SectionWords {
  /// "p[0:n]"; empty if no expression at the launch or around it has the
  /// length.
  std::string Item;
  /// Item, or else "p's 512 doubles (allocated at grid.c:12)".
  std::string Phrase;
};

/// Name is the pointer in a list item, or empty if it has none.
SectionWords sectionWordsFor(Describer &Words, const Launch &L,
                             const BadPointer &Pointer,
                             const std::string &Name);

} // namespace ompxray
