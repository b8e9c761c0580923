// The routines that tell a thread where it is. libomp would answer for the
// host.
#include "Team.h"

#include <algorithm>

namespace ompxray::cpu {
namespace {

int toInt(std::uint32_t Value) { return static_cast<int>(Value); }

/// Null if there is no such level.
const Thread *ancestorAt(int Level) {
  const Thread *Each = &self();
  while (Each && toInt(Each->In.Level) != Level)
    Each = Each->In.Parent;
  return Each;
}

/// Only a bare kernel has more than one dimension.
struct Grid {
  Grid(std::uint32_t Count, std::uint32_t (layout::CpuLaunch::*Asked)[3])
      : Sizes{Count, 1, 1} {
    const Team &Own = self().team();
    if (!Own.IsBare || !Own.Launch)
      return;
    for (const int Dimension : {1, 2}) {
      Sizes[Dimension] = std::max((Own.Launch->*Asked)[Dimension], 1U);
      Sizes[0] = std::max(Sizes[0] / Sizes[Dimension], 1U);
    }
  }

  int size(int Dimension) const { return toInt(Sizes[Dimension]); }
  int indexOf(std::uint32_t Number, int Dimension) const {
    for (int Lower = 0; Lower < Dimension; ++Lower)
      Number /= Sizes[Lower];
    return toInt(Number % Sizes[Dimension]);
  }

  std::uint32_t Sizes[3];
};

Grid ofThreads() {
  return {self().outermost().In.Size, &layout::CpuLaunch::Threads};
}
Grid ofTeams() { return {self().team().Count, &layout::CpuLaunch::Teams}; }

} // namespace

/// Fortran that lacks `use omp_lib` calls it with an underscore.
#define OMPXRAY_QUERY(Name, Value)                                             \
  OMPXRAY_ENTRY(int, Name) { return toInt(Value); }                            \
  OMPXRAY_ALIAS(Name##_, Name)

OMPXRAY_QUERY(omp_get_thread_num, self().Number);
OMPXRAY_QUERY(omp_get_num_threads, self().In.Size);
OMPXRAY_QUERY(omp_get_team_num, self().team().Number);
OMPXRAY_QUERY(omp_get_num_teams, self().team().Count);
OMPXRAY_QUERY(omp_get_thread_limit, self().team().UsualThreads);
OMPXRAY_QUERY(omp_get_max_threads,
              self().WantedThreads
                  ? std::min(self().WantedThreads, self().team().ThreadLimit)
                  : self().team().UsualThreads);
OMPXRAY_QUERY(omp_get_level, self().In.Level);
OMPXRAY_QUERY(omp_get_active_level, self().outermost().In.Size > 1);
OMPXRAY_QUERY(omp_in_parallel, omp_get_active_level());
OMPXRAY_QUERY(omp_is_initial_device, 0);
OMPXRAY_QUERY(omp_get_cancellation, 0);

OMPXRAY_ENTRY(void, omp_set_num_threads, int Count) {
  self().WantedThreads = std::max(Count, 1);
}
OMPXRAY_ENTRY(void, omp_set_num_threads_, const int *Count) {
  omp_set_num_threads(*Count);
}

OMPXRAY_ENTRY(int, omp_get_ancestor_thread_num, int Level) {
  const Thread *Found = ancestorAt(Level);
  return Found ? toInt(Found->Number) : -1;
}
OMPXRAY_ENTRY(int, omp_get_team_size, int Level) {
  const Thread *Found = ancestorAt(Level);
  return Found ? toInt(Found->In.Size) : -1;
}

// The pass puts these in place of those that ompx.h has for a CPU.
OMPXRAY_ENTRY(int, ompx_thread_id, int Dimension) {
  return ofThreads().indexOf(self().outermost().Number, Dimension);
}
OMPXRAY_ENTRY(int, ompx_block_dim, int Dimension) {
  return ofThreads().size(Dimension);
}
OMPXRAY_ENTRY(int, ompx_block_id, int Dimension) {
  return ofTeams().indexOf(self().team().Number, Dimension);
}
OMPXRAY_ENTRY(int, ompx_grid_dim, int Dimension) {
  return ofTeams().size(Dimension);
}

} // namespace ompxray::cpu
