// All that exists only so that stored suppression files and reports keep their
// meaning.
#pragma once

#include "explain/Diagnostic.h"
#include "source/Suffixes.h"

namespace ompxray {

class DiagnosticBuilder;

/// The kind and the variable under which release 1.0 reported the finding that
/// has been worded; empty if they are today's.
std::optional<FormerNames> formerNamesOf(const DiagnosticBuilder &Worded);

/// Up to release 1.2, a launch in an external Fortran procedure had the
/// linker's name for that.
inline std::string formerFunctionOf(const Place &Where) {
  return Where.Function + (isFortranFile(Where.File) ? "_" : "");
}

/// For the summary of a 1.0 report, which does not say whether a skipped check
/// was unmet. Without this, an unchecked run would pass.
inline bool wasAlwaysUnmet(std::string_view Check) {
  return Check == "everything" || Check.starts_with("launches ");
}

} // namespace ompxray
