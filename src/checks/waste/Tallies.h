// Sums up what each item of each directive has wasted.
#pragma once

#include "checks/waste/Copy.h"
#include "findings/Finding.h"

#include <map>

namespace ompxray::waste {

FindingKind kindOf(WasteReason Reason);
void addShare(WastedWork &To, const WasteShare &More);

/// Not synchronized. It grows with the program's directives, not with its run.
class Tallies {
public:
  /// Whether it is wasted or not.
  void count(const Copy &Made) {
    ++Items[{Made.At, Made.Name}].Copies[Made.ToDevice];
  }
  void countCallers(const Copy &Made, std::vector<Address> Stack);

  void addCopy(WasteReason Reason, const Copy &Wasted);
  /// Subject may stand for an allocation. Returns the sum so far.
  WastedWork &add(WasteReason Reason, const Copy &Subject, Cost Wasted);

  /// For the timeline: those that were added since the last call.
  std::vector<WastedCopy> takeCopies() { return std::exchange(NewCopies, {}); }
  /// One for each reason of each item.
  std::vector<WastedWork> all(const AccessRecord &Record) const;

private:
  struct Item {
    /// How often each chain of calls has led to it.
    std::map<std::vector<Address>, std::uint64_t> Stacks;
    /// From the device, then to it.
    std::array<std::uint64_t, 2> Copies{};

    std::map<std::pair<WasteReason, bool>, WastedWork> ByReasonAndDirection;
  };

  std::map<std::pair<const Site *, const Variable *>, Item> Items;
  std::vector<WastedCopy> NewCopies;
};

} // namespace ompxray::waste
