// The calls of ompx.h in which the threads of a warp exchange values. The pass
// puts these in place of those that the header has for a CPU.
#include "Waiting.h"

#include <cstring>

namespace ompxray::cpu {

/// It is valid when it is all zeros.
struct Warp {
  /// A bit for each lane that has offered its value, and has no result yet.
  std::uint32_t Waiting;
  struct Lane {
    std::uint64_t Offered, Received;
    std::uint32_t Source, Ballot;
  } Lanes[WarpSize];
};

namespace {

void serve(Warp &Own, std::uint32_t Present) {
  std::uint32_t Ballot = 0;
  for (std::uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    if (Present >> Lane & 1 && Own.Lanes[Lane].Offered)
      Ballot |= 1U << Lane;
  for (std::uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    if (Warp::Lane &Each = Own.Lanes[Lane]; Present >> Lane & 1) {
      Each.Received =
          Own.Lanes[Present >> Each.Source & 1 ? Each.Source : Lane].Offered;
      Each.Ballot = Ballot;
    }
  Own.Waiting &= ~Present;
}

/// Waits for those lanes of Mask that can still come, and then has the value of
/// the lane that is Distance further on within its Width lanes.
const Warp::Lane &exchange(std::uint64_t Mask, std::uint64_t Value,
                           std::uint32_t Distance, std::uint32_t Width) {
  Thread &Self = self();
  Region &In = Self.outermost().In;
  const std::uint32_t Lane = Self.outermost().Number % WarpSize,
                      First = Self.outermost().Number - Lane;
  if (!In.Warps)
    In.Warps = static_cast<Warp *>(
        allocateOrGiveUp((In.Size / WarpSize + 1) * sizeof(Warp)));
  Warp &Own = In.Warps[First / WarpSize];
  Own.Lanes[Lane].Offered = Value;
  Own.Lanes[Lane].Source =
      Width && Lane % Width + Distance < std::min(Width, WarpSize)
          ? Lane + Distance
          : Lane;
  Own.Waiting |= 1U << Lane;
  waitUntil(Self, [&] {
    if (!(Own.Waiting >> Lane & 1))
      return true;
    for (std::uint32_t Other = WarpSize; Other-- > 0;)
      if ((Mask & ~Own.Waiting) >> Other & 1 && First + Other < In.Size &&
          !In.Ended[First + Other] && !isAtBarrier(Self.team(), First + Other))
        return false;
    serve(Own, Own.Waiting & (Mask | 1U << Lane));
    return true;
  });
  return Own.Lanes[Lane];
}

template <class T>
T shuffleDown(std::uint64_t Mask, T Value, unsigned Distance, int Width) {
  std::uint64_t Bits = 0;
  std::memcpy(&Bits, &Value, sizeof Value);
  std::memcpy(&Value, &exchange(Mask, Bits, Distance, Width).Received,
              sizeof Value);
  return Value;
}

} // namespace

OMPXRAY_ENTRY(std::uint64_t, ompx_ballot_sync, std::uint64_t Mask, int Holds) {
  return exchange(Mask, Holds != 0, 0, 0).Ballot;
}

#define OMPXRAY_SHUFFLE(Suffix, Type)                                          \
  OMPXRAY_ENTRY(Type, ompx_shfl_down_sync_##Suffix, std::uint64_t Mask,        \
                Type Value, unsigned Distance, int Width) {                    \
    return shuffleDown(Mask, Value, Distance, Width);                          \
  }
OMPXRAY_SHUFFLE(i, int)
OMPXRAY_SHUFFLE(l, long)
OMPXRAY_SHUFFLE(f, float)
OMPXRAY_SHUFFLE(d, double)

} // namespace ompxray::cpu
