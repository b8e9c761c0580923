// Which pages of the host may have traps of one kind, so that a look at a large
// range costs what its traps do. Lock-free.
#pragma once

#include "support/Address.h"

#include <atomic>
#include <cstring>

namespace ompxray::traps {

class TrappedPages {
public:
  /// Whatever size the system's pages have.
  static constexpr Address PageSize = 4096;

  /// Zeros has a byte for each of Count pages. Until then, no page has traps.
  void start(std::uint8_t *Zeros, std::uint64_t Count) {
    Flags = Zeros;
    PageCount = Count;
  }

  /// After traps have been set.
  void add(AddressRange Range) {
    for (Address Page = Range.Begin / PageSize; Page < endOf(Range); ++Page)
      std::atomic_ref(Flags[Page]).store(1, std::memory_order_release);
    Additions.store(additions() + 1, std::memory_order_relaxed);
  }
  /// Changes with each add().
  std::uint64_t additions() const {
    return Additions.load(std::memory_order_relaxed);
  }

  /// Calls Visit(AddressRange) with each page's part of Range, until it returns
  /// true. It leaves out, and forgets, the pages for which HasTraps(Address) is
  /// false.
  bool any(AddressRange Range, auto HasTraps, auto Visit) {
    for (Address Page = Range.Begin / PageSize; Page < endOf(Range); ++Page) {
      void *Next = std::memchr(Flags + Page, 1, endOf(Range) - Page);
      if (!Next)
        break;
      Page = static_cast<std::uint8_t *>(Next) - Flags;
      if (!HasTraps(Page * PageSize)) {
        // Another thread may be setting one.
        std::atomic_ref(Flags[Page]).store(0);
        if (!HasTraps(Page * PageSize))
          continue;
        std::atomic_ref(Flags[Page]).store(1);
      }
      if (Visit(Range.intersection({Page * PageSize, PageSize})))
        return true;
    }
    return false;
  }

private:
  Address endOf(AddressRange Range) const {
    return Range.Size && Range.end() > Range.Begin
               ? std::min(PageCount, (Range.end() - 1) / PageSize + 1)
               : 0;
  }

  std::uint8_t *Flags = nullptr;
  std::uint64_t PageCount = 0;
  std::atomic<std::uint64_t> Additions = 0;
};

} // namespace ompxray::traps
