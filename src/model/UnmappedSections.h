// The zero-length sections that matched no mapping, one entry a source item.
#pragma once

#include "model/Launch.h"
#include "model/PointerFacts.h"

#include <map>

namespace ompxray {

struct UnmappedSection {
  const Site *Where = nullptr;
  int Device = 0;
  std::string Variable;
  bool Implicit = false;
  std::uint64_t Count = 0;
  // The next members describe the latest occurrence.
  Address Value = 0;
  Address Received = 0;
  PointerKind Kind = PointerKind::Unknown;
};

/// Not synchronized.
class UnmappedSections {
public:
  /// Item is one of L's arguments.
  void add(const Launch &L, const Argument &Item, PointerKind Kind);

  /// In the order of their first appearance.
  const std::vector<UnmappedSection> &all() const { return Sections; }

private:
  using Key = std::tuple<const Site *, int, const Variable *, int>;

  std::vector<UnmappedSection> Sections;
  std::map<Key, std::size_t> Index;
};

} // namespace ompxray
