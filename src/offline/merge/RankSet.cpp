#include "offline/merge/RankSet.h"

#include <fmt/ranges.h>
#include <vector>

namespace ompxray {

void RankSet::add(std::int64_t Rank) {
  const auto Next = Runs.upper_bound(Rank);
  auto Own = Next;
  if (Next != Runs.begin() && std::prev(Next)->second >= Rank - 1)
    --Own;
  else
    Own = Runs.emplace_hint(Next, Rank, Rank);
  Own->second = std::max(Own->second, Rank);
  if (Next != Runs.end() && Next->first - 1 == Own->second) {
    Own->second = Next->second;
    Runs.erase(Next);
  }
}

void RankSet::add(const RankSet &Others) {
  for (const auto &[First, Last] : Others.Runs)
    for (std::int64_t Rank = First; Rank <= Last; ++Rank)
      add(Rank);
}

std::string RankSet::text() const {
  std::vector<std::string> Parts;
  Parts.reserve(Runs.size());
  for (const auto &[First, Last] : Runs)
    Parts.push_back(First == Last ? std::to_string(First)
                                  : fmt::format("{}-{}", First, Last));
  const bool IsOne =
      Runs.size() == 1 && Runs.begin()->first == Runs.begin()->second;
  return fmt::format("{} {}", IsOne ? "rank" : "ranks", fmt::join(Parts, ", "));
}

} // namespace ompxray
