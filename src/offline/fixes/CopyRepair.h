// Finds the updates and map types with which no path misses a copy of a
// mapping, and no copy replaces newer values.
#pragma once

#include "offline/analysis/CopyFlow.h"
#include "offline/fixes/MappedData.h"

namespace ompxray {

class CopyRepair {
public:
  /// For a mapping that the program has.
  CopyRepair(Plan &Ways, const MappedData &Data);
  /// For one that an edit gives the directive at the top of Stack.
  CopyRepair(Plan &Ways, const SourceDirective &Maps, WrittenItem Item,
             Frames Stack);

  /// Takes in an edit that the caller makes: the data's new type on a
  /// directive.
  void assume(const SourceDirective &In, const std::string &Type,
              const std::string &Storage);
  /// Takes in that the run has seen the host read the data there.
  void seeRead(Frames Where);
  /// Takes in that it has seen a launch there.
  void seeLaunch(const Place &Where);

  /// With the edits so far.
  FlowAnswer follow();
  /// Why those edits are not exact by themselves.
  Obstacle obstacle();
  /// Adds to Into the copies that are missing. Returns why they are not exact.
  Obstacle complete(FixBuilder &Into, bool HostMayBeSet);

private:
  /// A copy, and the edit that makes it.
  struct Addition {
    PlannedCopy Copy;
    std::function<void(FixBuilder &)> Make;
  };

  std::optional<Spelling> itemAt(const SourcePoint &To) const;
  void offerUpdate(const std::optional<Anchor> &At, bool IsToHost,
                   std::vector<Addition> &Into) const;
  void offerCopyBack(const Trail &Release, bool CopiesIn,
                     std::vector<Addition> &Into) const;
  std::vector<Addition> offersFor(const MissedCopy &Missed,
                                  bool CopiesIn) const;
  FlowAnswer followWith(const std::vector<Addition> &Added);

  Plan &Ways;
  std::optional<SourceDirective> Maps;
  WrittenItem Item;
  /// The functions that may hold the mapping's whole life, the smallest first.
  SourceStack Roots;
  std::vector<PlannedCopy> Assumed;
  std::set<const Statement *> SeenReads;
  bool ConcurrentLoopsAreKernels = false;
};

} // namespace ompxray
