// The last few things that happened to a mapping.
#pragma once

#include "model/Site.h"

#include <array>
#include <vector>

namespace ompxray {

enum class MappingEventKind : std::uint8_t {
  Retained,
  Released,
  CopiedIn,
  CopiedOut,
  /// A `to` that copied nothing, since the data was present.
  SkippedIn,
  /// A `from` that copied nothing, since references remained.
  SkippedOut,
  HostFreed,
};

class History {
public:
  static constexpr unsigned Length = 6, MaxTimes = 1023, MaxReferences = 63;

  struct Event {
    MappingEventKind What;
    const Site *Where;
    /// After the latest time; these two stop at their maximum.
    unsigned References;
    unsigned Times;
  };

  /// A repeat is counted and becomes the newest event. When full, it drops the
  /// oldest that is not the last copy in its direction.
  void add(MappingEventKind What, const Site *Where,
           std::uint64_t References = 0);

  /// Oldest first.
  std::vector<Event> events() const;
  /// Null if it has not happened, or has been dropped.
  const Site *last(MappingEventKind What) const;

private:
  /// Packed, since there can be millions of mappings. Unused while Times is 0.
  ///
  ///    63    54 53         48 47  45 44                         0
  ///   | Times  | References  | What | Where, less its alignment  |
  struct Entry {
    std::uint64_t Where : 45 = 0;
    std::uint64_t What : 3 = 0;
    std::uint64_t References : 6 = 0;
    std::uint64_t Times : 10 = 0;
  };
  static_assert(sizeof(Entry) == 8 && MaxTimes < 1 << 10 &&
                MaxReferences < 1 << 6 &&
                static_cast<int>(MappingEventKind::HostFreed) < 1 << 3);

  bool isLastCopy(unsigned Age) const;

  /// Newest first.
  std::array<Entry, Length> Entries;
};

} // namespace ompxray
