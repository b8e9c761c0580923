// An ompx_bare kernel has blocks, threads and warps, as on a GPU.
// RUN: %rebuild %cxx %s -O2 -o %t
// RUN: %t 2>&1 | grep -v "not checked: .*races" | %clean
#include <cassert>
#include <ompx.h>

int main() {
  constexpr int Blocks = 3, Threads = 64, Warp = 32;
  int ids[Blocks * Threads], sums[Blocks * Threads / Warp];
  unsigned votes = 0;
#pragma omp target teams ompx_bare num_teams(Blocks) thread_limit(Threads)     \
    map(from : ids, sums, votes)
  {
    const int self = ompx_thread_id_x();
    const int global = ompx_block_id_x() * ompx_block_dim_x() + self;
    ids[global] = ompx_grid_dim_x() * 1000 + global;
    ompx_sync_block_acq_rel();
    int value = ids[global - self + (Threads - 1 - self)] % 1000;
    for (int distance = Warp / 2; distance; distance /= 2)
      value += ompx_shfl_down_sync_i(~0U, value, distance, Warp);
    const auto even = ompx_ballot_sync(~0U, self % 2 == 0);
    if (self % Warp == 0)
      sums[global / Warp] = value;
    if (global == 0)
      votes = even;
  }
  assert(ids[Blocks * Threads - 1] == 3191 && votes == 0x55555555);
  assert(sums[0] == (32 + 63) * Warp / 2 && sums[5] == (128 + 159) * Warp / 2);
}
