// The state that is kept for each word of memory: one access, in 64 bits.
#pragma once

#include "Layout.h"

#include <atomic>
#include <cstdint>

namespace ompxray::races {

using layout::WordSize;

/// All zeros is no access. A segment is a strand with up to SegmentLength
/// iterations of its loop, and the offset is the iteration within it. Outside
/// loops, a team's threads share a segment, and the offset is the thread.
///
///    63        36 35     24 23     8  7    6    5   4  3     0
///   |  segment   | offset  |  site  | SR | SW | A | W | bytes |
///   '------- turn ---------'
///
/// W: it writes. A: it is atomic. SW, SR: the Spill has more writes, or reads.
struct ShadowWord {
  static constexpr unsigned SiteBits = 16, OffsetBits = 12, SegmentBits = 28;
  static constexpr std::uint64_t ByteMask = 0xf, Writes = 1U << 4,
                                 Atomic = 1U << 5;
  /// The word has further records in the Spill.
  static constexpr std::uint64_t SpilledWrite = 1U << 6, SpilledRead = 1U << 7,
                                 Spilled = SpilledWrite | SpilledRead;
  static constexpr unsigned SiteShift = 8, OffsetShift = SiteShift + SiteBits,
                            SegmentShift = OffsetShift + OffsetBits;

  std::uint64_t Bits = 0;

  bool has(std::uint64_t Flags) const { return Bits & Flags; }
  unsigned bytes() const { return Bits & ByteMask; }
  unsigned site() const { return (Bits >> SiteShift) % (1U << SiteBits); }
  unsigned offset() const { return (Bits >> OffsetShift) % (1U << OffsetBits); }
  std::uint32_t segment() const { return Bits >> SegmentShift; }
  /// Equal for the accesses of one iteration that hold the same locks.
  std::uint64_t turn() const { return Bits >> OffsetShift; }

  /// Whatever conflicts with Other's kind of access conflicts with this one's.
  bool covers(ShadowWord Other) const {
    return !(Other.Bits & ~Bits & (ByteMask | Writes)) &&
           !(Bits & ~Other.Bits & Atomic);
  }
  bool conflictsWith(ShadowWord Other) const {
    return (Bits & Other.Bits & ByteMask) && ((Bits | Other.Bits) & Writes) &&
           !(Bits & Other.Bits & Atomic);
  }
};

static_assert(ShadowWord::SegmentShift + ShadowWord::SegmentBits == 64 &&
              (ShadowWord::ByteMask | ShadowWord::Writes | ShadowWord::Atomic |
               ShadowWord::Spilled) +
                      1 ==
                  1U << ShadowWord::SiteShift &&
              ShadowWord::ByteMask + 1 == 1U << WordSize);

constexpr std::uint32_t SegmentLength = 1U << ShadowWord::OffsetBits;

using Cell = std::atomic<std::uint64_t>;

} // namespace ompxray::races
