// Shares the iterations of a loop among teams or threads.
#pragma once

#include "Team.h"

#include <algorithm>

namespace ompxray::cpu {

/// The iterations of one member, counted from 0: chunks of Length, the first of
/// which starts at First, and each further one Stride later. They may reach
/// past the loop's end.
struct Share {
  std::uint64_t First, Length, Stride;
  bool HasLast;
};

/// Trips is not 0. With a Chunk of 0, each member gets one nearly equal part.
inline Share shareOf(std::uint64_t Trips, std::uint64_t Chunk,
                     std::uint64_t Member, std::uint64_t Members) {
  if (!Chunk) {
    const std::uint64_t Least = Trips / Members, Longer = Trips % Members,
                        First = Member * Least + std::min(Member, Longer),
                        Length = Least + (Member < Longer);
    return {First, Length, Trips, Length && First + Length == Trips};
  }
  Chunk = std::min(Chunk, Trips);
  return {std::min(Member * Chunk, Trips), Chunk,
          std::min(Members * Chunk, Trips),
          (Trips - 1) / Chunk % Members == Member};
}

/// At the region's end.
void forgetLoops(Region &Ending);

} // namespace ompxray::cpu
