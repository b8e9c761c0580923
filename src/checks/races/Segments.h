// The strands that records refer to, and how far each member has released its
// work to others.
#pragma once

#include "checks/races/ShadowWord.h"
#include "checks/races/Strand.h"

#include <array>

namespace ompxray::races {

struct Segment {
  /// At offset 0.
  Strand By;
  /// The number that the kernel has reserved.
  std::uint32_t Kernel = 0;
  /// The first of the segments that differ from this one only in their locks.
  std::uint32_t Leader = 0;
};

/// Thread-safe, and takes no lock. Only the newest segments are kept. It is
/// large, and valid when it is all zeros.
class Segments {
public:
  static constexpr std::uint32_t Kept = 1U << 18,
                                 Limit = 1U << ShadowWord::SegmentBits;

  /// From 1. It is 0 once all numbers are used.
  std::uint32_t reserve() {
    return Newest.load(std::memory_order_relaxed) < Limit - Kept ? ++Newest : 0;
  }
  std::uint32_t newest() const { return Newest; }
  /// Only while no kernel runs, and once no record is left.
  void restart();

  void define(std::uint32_t Number, const Segment &New);
  /// False if it is no longer kept.
  bool find(std::uint32_t Number, Segment &Into) const;

  /// Rises with the work of one thread.
  static std::uint64_t positionOf(std::uint32_t Leader, unsigned Offset) {
    return std::uint64_t{Leader} * SegmentLength + Offset;
  }
  /// By may have told others of all that it has done up to Position, and of
  /// what its team did in the segments up to BeforePhase.
  void noteRelease(const Strand &By, std::uint64_t Position,
                   std::uint32_t BeforePhase);
  /// The result may be true for work that was not released.
  bool isReleased(const Segment &Work, unsigned Offset) const;

private:
  struct Slot {
    std::atomic<std::uint32_t> Number;
    std::array<std::atomic<std::uint64_t>, sizeof(Segment) / 8> Words;
  };
  struct alignas(64) Released {
    std::atomic<std::uint64_t> UpTo;
  };
  static constexpr unsigned Members = 256;
  static unsigned memberOf(const Strand &By) {
    return (By.Team * 17 + By.Thread) % Members;
  }

  std::array<Slot, Kept> Ring;
  std::array<Released, Members> ByMember, ByTeam;
  alignas(64) std::atomic<std::uint32_t> Newest;
};

} // namespace ompxray::races
