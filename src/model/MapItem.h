// A section that a directive is about to map, update or release.
#pragma once

#include "model/Site.h"

namespace ompxray {

struct MapItem {
  AddressRange Section;
  /// The pointer or array that it is written against.
  Address Base = 0;
  const Variable *Name = nullptr;
  /// As Argument::Ordinal.
  int Ordinal = 0;
  /// A mapping of only part of it will do: it is implicit, or has a mapper.
  bool MayOverlap = false;
  bool MustBePresent = false;
  bool CopiesIn = false, CopiesBack = false;
  /// Lies inside another item of the directive, as a member of its struct.
  bool IsPart = false;
  /// The compiler added it, around members or to describe an array.
  bool IsCompilerAdded = false;
};

/// How much of a directive's items is mapped. The two usual answers spare the
/// checks any further look at the table.
enum class Presence : std::uint8_t { All, None, Mixed };

/// As it was written, or by position without debug information.
inline std::string nameOf(const MapItem &Item) {
  return Item.Name ? Item.Name->Name
                   : "map item " + std::to_string(Item.Ordinal + 1);
}

} // namespace ompxray
