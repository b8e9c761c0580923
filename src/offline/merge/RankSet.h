// A set of MPI ranks, kept as runs.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ompxray {

class RankSet {
public:
  void add(std::int64_t Rank);
  void add(const RankSet &Others);
  bool empty() const { return Runs.empty(); }
  /// "rank 3", "ranks 0-511, 640".
  std::string text() const;

private:
  /// From the first rank of each to its last.
  std::map<std::int64_t, std::int64_t> Runs;
};

} // namespace ompxray
