// A finding in words, which the text, JSON and callback reports all share.
#pragma once

#include "findings/Remedy.h"
#include "findings/WasteFacts.h"
#include "model/Site.h"
#include "options/FindingKind.h"

#include <memory>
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

/// What the binary alone knows of data whose name is read from the source.
struct BinaryName {
  /// May be empty.
  std::string Variable;
  /// Where the data was allocated, which tells it from other data of that name.
  Place Origin;
  /// The name is not the program's own for this data, and stands for much else.
  bool IsVague = false;
};

/// A finding's waste on one allocation of the host.
struct WastedOn {
  /// Tells it from the process's other allocations.
  std::size_t Index = 0;
  std::string Variable;
  Place Allocated;
  /// As linesThatUse() gives it.
  std::string UsedFrom;
  Cost Wasted;
};

struct Diagnostic {
  FindingKind Kind{};
  Severity Level = Severity::Note;
  /// The problem in a few words.
  std::string Title;
  /// The full path, as the user would write it.
  std::string Variable;
  /// Set if Variable depends on whether the source file is at hand.
  std::optional<BinaryName> InBinary;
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
  /// Null if no edit can mend the finding, or no JSON report will hold it.
  std::shared_ptr<const Remedy> Mend;
  /// Why a correct program can look the same; empty if none can.
  std::string Doubt;
  /// The name of the rule that lowered its severity, if any.
  std::string DowngradedBy;
  /// Set for the five kinds of waste.
  std::optional<Cost> Wasted;
  /// Its parts, as far as their allocations are known.
  std::vector<WastedOn> Shares;
  /// From causeOf(). It counts only among those of one kind and severity.
  std::size_t Cause = 0;
  /// The names that an earlier release gave it, which suppressions may still
  /// use.
  std::optional<FormerNames> Formerly;
  /// In a merged report, a file to stand in for a source file that is unknown.
  std::string Program;

  const std::string &variableInBinary() const {
    return InBinary ? InBinary->Variable : Variable;
  }
};

/// "grid[*].flux" for "grid[3].flux". Which element is met first depends on the
/// input and on the timing of threads.
std::string withoutIndices(std::string_view Variable);

/// Equal for the same mistake in another instruction, process, run or release,
/// with the sources or without them.
std::string identityOf(const Diagnostic &Found);

/// The name that was read from the source, without its indices; empty if none
/// was. Data from one call of an allocator in a loop has one identity, and only
/// this tells it apart.
std::string nameFromSource(const Diagnostic &Found);

/// The caller, where the location is in a header that many kernels share.
inline const Place &placeToBlame(const Diagnostic &Found) {
  return isInHeader(Found.Location) && Found.Caller != Place{} ? Found.Caller
                                                               : Found.Location;
}

} // namespace ompxray
