#include "checks/access/Contents.h"

#include "support/SafeRead.h"
#include "support/platform/Linux.h"

#include <sys/mman.h>

namespace ompxray::access {
namespace {

constexpr std::uint64_t SmallestOfHost = 4 << 10, LargestOfHost = 256 << 10;

/// False if any of it is unreadable, and before Linux 5.14.
bool faultIn(AddressRange Part) {
  // An emulator may accept any advice, even for the page at 0.
  static const bool CanFail = madvise(nullptr, 1, PopulateForReading) != 0;
  const Address First = pageAround(Part.Begin);
  return CanFail &&
         madvise(pointerTo(First), Part.end() - First, PopulateForReading) == 0;
}

} // namespace

// A call of a driver costs too much to make several.
void Contents::readFrom(Address Line) {
  const std::uint64_t Size =
      Backend ? linesOf(Range).Size
              : std::clamp(Part.Size * 4, SmallestOfHost, LargestOfHost);
  Part = linesOf(Range).intersection({Line, Size});
  // The lines at the ends may reach into other objects.
  if (!Backend && Part.Size > SmallestOfHost && Part.end() < Range.end() &&
      faultIn(Part)) {
    Bytes = pointerTo<const std::byte>(Part.Begin);
    return;
  }
  if (Part.Size > Capacity)
    Buffer = std::make_unique_for_overwrite<std::byte[]>(Capacity = Part.Size);
  const std::span Into(Buffer.get(), Part.Size);
  const AddressRange Own = Range.intersection(Part);
  if (Own != Part)
    std::ranges::fill(Into, std::byte{});
  const bool IsRead =
      Part.Size &&
      (Backend ? Backend->read(Target + (Own.Begin - Range.Begin),
                               Into.subspan(Own.Begin - Line, Own.Size))
               : safeRead(Line, Into));
  Bytes = IsRead ? Buffer.get() : nullptr;
}

} // namespace ompxray::access
