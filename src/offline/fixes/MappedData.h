// The mapping that a finding is about, as the source has it.
#pragma once

#include "offline/analysis/DataNames.h"
#include "offline/fixes/Plan.h"

namespace ompxray {

class MappedData {
public:
  MappedData(Plan &Ways, const remedy::Mapping &Facts);

  /// Takes in the name that host code has for the data. Where is an access,
  /// then its callers.
  void addAccess(std::span<const Place> Where);

  /// The exit directives that have its siblings, and lack it.
  std::vector<SourceDirective> exitsWithoutIt() const;
  /// What the mapping's directive would name for just this data.
  std::optional<WrittenItem> ownItem() const;
  /// The one item of a directive that names the data. Where holds the calls
  /// that have led there, if they are known.
  std::optional<ClauseItem> itemIn(const SourceDirective &In,
                                   Frames Where = {}) const;
  /// The whole mapping, by the base that such an item has.
  std::optional<Spelling> wholeOf(const SourceDirective &In,
                                  ClauseItem Part) const;
  /// Top, with the callers that the mapping's and the finding's stacks suggest.
  SourceStack stackAt(const SourcePoint &Top) const;
  /// The mapping's `device` and `if` clauses, each after a blank, as they must
  /// be written at To.
  std::optional<Spelling> clausesAt(const SourcePoint &To) const;
  /// False if the host cannot have given it values before it was mapped.
  bool mayBeSetOnHost() const;
  /// Whether the compiler would leave out the copy of a new update, as it has
  /// left out that of the mapping.
  bool dropsCopies() const;

  /// Begins one guess for each of the likeliest items at the anchor. Start is
  /// the text before the item, such as "target update from(". Where is as
  /// above.
  std::vector<FixBuilder *> guessDirective(const Anchor &At, Frames Where,
                                           std::string_view Start) const;

  const remedy::Mapping &Facts;
  /// Empty for `declare target`, and where the source does not show them.
  std::optional<SourceDirective> Maps;
  std::optional<ClauseItem> Item;
  /// Of that directive, and of the finding.
  SourceStack Stack, FindingStack;
  DataNames Names;

private:
  Plan &Ways;
};

/// "grid.cells" for a finding about grid.cells[3].
std::string variableNameIn(const Diagnostic &Found);

/// The exit directives that end what a `target enter data` begins, in the files
/// of two stacks.
std::vector<SourceDirective> exitsOf(const SourceDirective &Enter, Frames Stack,
                                     Frames Others);

} // namespace ompxray
