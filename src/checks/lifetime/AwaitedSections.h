// The host sections whose reads are trapped for the sake of tasks.
//
// Setting the traps takes as long as a section is large, and a loop may give
// the same one to task after task. So they stay when the last has ended, until
// the host reads there.
#pragma once

#include "model/HostTraps.h"

#include <atomic>
#include <deque>
#include <map>

namespace ompxray {

/// Not synchronized, but for hasUnused().
class AwaitedSections {
public:
  void add(AddressRange Section) {
    if (Tasks[{Section.Begin, Section.Size}]++ == 0 &&
        std::erase(Unused, Section) == 0)
      traps::await(Section, 1);
  }

  void remove(AddressRange Section) {
    constexpr std::size_t MostUnused = 16;
    const auto Found = Tasks.find({Section.Begin, Section.Size});
    if (--Found->second != 0)
      return;
    Tasks.erase(Found);
    Unused.push_back(Section);
    HasUnused = true;
    if (Unused.size() > MostUnused)
      dropUnused(Unused.front());
  }

  void dropUnused(AddressRange Read) {
    std::erase_if(Unused, [Read](AddressRange Section) {
      const bool SharesLine = linesOf(Section).overlaps(Read);
      if (SharesLine)
        traps::await(Section, -1);
      return SharesLine;
    });
    HasUnused = !Unused.empty();
  }
  bool hasUnused() const { return HasUnused; }

private:
  /// How many, by each section's address and size.
  std::map<std::pair<Address, std::uint64_t>, unsigned> Tasks;
  /// The oldest first.
  std::deque<AddressRange> Unused;
  std::atomic<bool> HasUnused = false;
};

} // namespace ompxray
