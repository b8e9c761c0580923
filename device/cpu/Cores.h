// Spreads the teams of a league over the machine's cores.
#pragma once

#include <atomic>
#include <cstdint>

namespace ompxray::cpu {

/// As many as the process may use, and at most OMP_NUM_THREADS.
std::uint32_t coreCount();

/// Teams start in the order of their numbers, and each stays on one of the
/// system's threads. Several leagues can run at once.
class League {
public:
  using Body = void(League &, std::uint32_t Team);

  League(std::uint32_t Teams, Body *Run) : Teams(Teams), Run(Run) {}
  League(const League &) = delete;

  /// Returns when all have ended.
  void runAll();

  /// Whether all teams with a lower number have ended.
  bool isOldest(std::uint32_t Team) const;

  /// A team starts or stops waiting for something outside itself. Once all that
  /// run are waiting, one more starts, although there is no core for it.
  void countWaiting(int Change);

  const std::uint32_t Teams;

private:
  friend class Helpers;
  /// More than a GPU can have under way.
  static constexpr std::uint32_t MaxSeats = 4096, Nobody = ~0U;

  void work(std::uint32_t Seat);

  Body *const Run;
  /// Each seat's team, or a lower number while it is taking one. Only the first
  /// TakenSeats have a value.
  std::uint32_t Running[MaxSeats];
  std::atomic<std::uint32_t> TakenSeats = 1, Working = 0, Waiting = 0;
  alignas(64) std::atomic<std::uint64_t> NextTeam = 0;

  // These belong to the helpers' lock.
  alignas(64) std::uint32_t Seats = 1;
  std::int64_t OpensAt = 0;
  League *NextOpen = nullptr;
};

} // namespace ompxray::cpu
