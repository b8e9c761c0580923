#include "checks/waste/Findings.h"

#include "checks/waste/Tallies.h"

#include <algorithm>

namespace ompxray::waste {

std::vector<Finding> findingsFrom(CheckContext &Ctx,
                                  std::vector<WastedWork> Sums) {
  // Guess: waste below 64 KiB, or fewer than three reallocations, is not worth
  // a note. Smaller waste goes unreported, whatever time it costs.
  constexpr std::uint64_t FewestBytes = 64 << 10, FewestReallocations = 3;
  const auto Seconds = [](const WastedWork &Sum) { return Sum.Wasted.Seconds; };
  std::ranges::sort(Sums, std::greater(), Seconds);
  // An inlined directive has a site for each copy, and a region one for its
  // end.
  std::map<std::tuple<FindingKind, Place, std::string>, WastedWork> Joined;
  for (const WastedWork &Next : Sums)
    if (const auto [Entry, IsNew] = Joined.try_emplace(
            {kindOf(Next.Reason), Ctx.Program.locate(Next.Where),
             Next.Name ? Next.Name->Name : ""},
            Next);
        !IsNew) {
      Entry->second.Wasted += Next.Wasted;
      for (const WasteShare &Part : Next.Shares)
        addShare(Entry->second, Part);
    }
  Sums.clear();
  for (auto &[Key, Sum] : Joined)
    if (Sum.Wasted.Bytes >= FewestBytes &&
        (Sum.Reason != WasteReason::Reallocated ||
         Sum.Wasted.Count >= FewestReallocations))
      Sums.push_back(std::move(Sum));
  std::ranges::sort(Sums, std::greater(), Seconds);
  std::vector<Finding> Found;
  Found.reserve(Sums.size());
  for (WastedWork &Sum : Sums)
    Found.push_back({kindOf(Sum.Reason), Severity::Note, std::move(Sum)});
  return Found;
}

} // namespace ompxray::waste
