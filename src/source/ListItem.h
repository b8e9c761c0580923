// The parts of a list item, as a compiler or the user spells it.
#pragma once

#include <optional>
#include <string>

namespace ompxray {

/// For an item such as s.rows[i][first:count].
struct ListItem {
  /// The variable that the item starts with: "s".
  std::string Root;
  /// All before its first array section: "s.rows[i]". In Fortran, all before
  /// its last subscripts.
  std::string Base;
  /// Empty unless the item ends in an array section; either may be "".
  std::optional<std::string> Lower, Length;
  /// The item names a member, outside any subscript.
  bool HasMember = false;
  /// The item ends in a subscript or an array section, in C's brackets.
  bool IsSubscripted = false;

  auto operator<=>(const ListItem &) const = default;
};

ListItem partsOfItem(std::string_view Item);

} // namespace ompxray
