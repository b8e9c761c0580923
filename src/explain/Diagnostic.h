// A finding in words, which the text, JSON and callback reports all share.
#pragma once

#include "findings/WasteFacts.h"
#include "fixes/Edit.h"
#include "model/Site.h"
#include "options/FindingKind.h"

#include <optional>
#include <vector>

namespace ompxray {

struct RelatedPlace {
  /// A string literal, such as "mapped" or "called-from".
  const char *Role;
  Place Where;
};

struct FormerNames {
  FindingKind Kind{};
  std::string Variable;
};

struct Diagnostic {
  FindingKind Kind{};
  Severity Level = Severity::Note;
  /// The problem in a few words.
  std::string Title;
  /// The full path, as the user would write it.
  std::string Variable;
  Address Value = 0;
  int Device = 0;
  Place Location;
  /// The call that is to blame, where Location is in a shared function or a
  /// library's template. Repeats are counted for each.
  Place Caller;
  std::vector<RelatedPlace> Related;
  /// What was seen, where, and why it matters, a line each.
  std::vector<std::string> Details;
  std::string Fix;
  /// They make the fix, all of them or none.
  std::vector<Edit> Edits;
  bool EditsAreExact = false;
  /// Why they are not, or why there are none; may be empty.
  std::string ReviewReason;
  /// Why a correct program can look the same; empty if none can.
  std::string Doubt;
  /// The name of the rule that lowered its severity, if any.
  std::string DowngradedBy;
  /// Set for the five kinds of waste.
  std::optional<Cost> Wasted;
  /// From causeOf(). It counts only among those of one kind and severity.
  std::size_t Cause = 0;
  /// The names that an earlier release gave it, which suppressions may still
  /// use.
  std::optional<FormerNames> Formerly;
  /// In a merged report, a file to stand in for a source file that is unknown.
  std::string Program;
};

/// "grid[*].flux" for "grid[3].flux". Which element is met first depends on the
/// input and on the timing of threads.
std::string withoutIndices(std::string_view Variable);

/// Equal for the same mistake in another instruction, process, run or release.
std::string identityOf(const Diagnostic &Found);

/// The caller, where the location is in a header that many kernels share.
inline const Place &placeToBlame(const Diagnostic &Found) {
  return isInHeader(Found.Location) && Found.Caller != Place{} ? Found.Caller
                                                               : Found.Location;
}

} // namespace ompxray
