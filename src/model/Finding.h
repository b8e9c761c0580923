// One problem, in words that the text, JSON and callback reports all share.
#pragma once

#include "model/Site.h"
#include "options/FindingKind.h"

#include <functional>
#include <vector>

namespace ompxray {

struct RelatedPlace {
  /// A string literal, such as "mapped" or "called-from".
  const char *Role;
  Place Where;
};

struct Finding {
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
};

/// Equal for findings that read as the same, although they may come from
/// different instructions or processes.
std::string identityOf(const Finding &Found);

/// The caller, where the location is in a header that many kernels share.
inline const Place &placeToBlame(const Finding &Found) {
  return isInHeader(Found.Location) && Found.Caller != Place{} ? Found.Caller
                                                               : Found.Location;
}

/// A finding that is put into words only if it is new, since that is slow.
struct LazyFinding {
  /// A hash that only repeats of it share.
  std::size_t Fingerprint = 0;
  std::function<Finding()> Explain;
};

} // namespace ompxray
