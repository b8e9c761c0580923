#include "checks/races/Segments.h"

#include <bit>
#include <cstring>

namespace ompxray::races {
namespace {

using SegmentWords = std::array<std::uint64_t, sizeof(Segment) / 8>;
static_assert(sizeof(SegmentWords) == sizeof(Segment));

void raiseTo(std::atomic<std::uint64_t> &Mark, std::uint64_t Position) {
  for (std::uint64_t Old = Mark.load(std::memory_order_relaxed);
       Old < Position && !Mark.compare_exchange_weak(Old, Position);) {
  }
}

} // namespace

void Segments::restart() {
  for (unsigned Member = 0; Member < Members; ++Member)
    ByMember[Member].UpTo = ByTeam[Member].UpTo = 0;
  Newest = 0;
}

void Segments::define(std::uint32_t Number, const Segment &New) {
  SegmentWords Words;
  std::memcpy(Words.data(), &New, sizeof New);
  Slot &Place = Ring[Number % Kept];
  Place.Number.store(0, std::memory_order_relaxed);
  for (std::size_t Index = 0; Index < Words.size(); ++Index)
    Place.Words[Index].store(Words[Index], std::memory_order_release);
  Place.Number.store(Number, std::memory_order_release);
}

bool Segments::find(std::uint32_t Number, Segment &Into) const {
  const Slot &Place = Ring[Number % Kept];
  if (Place.Number.load(std::memory_order_acquire) != Number)
    return false;
  SegmentWords Words;
  for (std::size_t Index = 0; Index < Words.size(); ++Index)
    Words[Index] = Place.Words[Index].load(std::memory_order_acquire);
  Into = std::bit_cast<Segment>(Words);
  return Place.Number.load(std::memory_order_relaxed) == Number;
}

void Segments::noteRelease(const Strand &By, std::uint64_t Position,
                           std::uint32_t BeforePhase) {
  raiseTo(ByMember[memberOf(By)].UpTo, Position);
  raiseTo(ByTeam[By.Team % Members].UpTo, BeforePhase);
}

bool Segments::isReleased(const Segment &Work, unsigned Offset) const {
  std::atomic_thread_fence(std::memory_order_acquire);
  return ByMember[memberOf(Work.By.advancedBy(Offset))].UpTo >=
             positionOf(Work.Leader, Offset) ||
         ByTeam[Work.By.Team % Members].UpTo >= Work.Leader;
}

} // namespace ompxray::races
