// Names for memory, by which two statements can be seen to use the same.
//
//   total       a global or a module variable
//   grid@12     a local; the number tells it from others of its name
//   grid@12.n   a member. An array and its elements have one name
//   p@7*        what a pointer leads to
//   this*.n     a member of *this
//   ?*          what some pointer leads to that has no name
#pragma once

#include <compare>
#include <string>

namespace ompxray {

struct Use {
  std::string Storage;
  /// Of a scalar or of an array's scalars; empty if any type may be meant.
  std::string Type;
  bool Reads = false, Writes = false;
  /// Its address goes where the outline does not follow.
  bool Escapes = false;

  auto operator<=>(const Use &) const = default;
};

/// Whether Whole is Part, holds it, or holds a pointer that leads to it.
inline bool leadsTo(std::string_view Whole, std::string_view Part) {
  return !Whole.empty() && Part.starts_with(Whole) &&
         (Part.size() == Whole.size() || Part[Whole.size()] == '.' ||
          Part[Whole.size()] == '*');
}

inline bool isIndirect(std::string_view Storage) {
  return Storage.find('*') != std::string_view::npos;
}

/// Whether one is the other, or lies in it.
inline bool overlap(std::string_view Left, std::string_view Right) {
  if (Left.size() > Right.size())
    std::swap(Left, Right);
  return leadsTo(Left, Right) && !isIndirect(Right.substr(Left.size()));
}

/// The storage of the variable that it starts from.
inline std::string_view variableOf(std::string_view Storage) {
  return Storage.substr(0, Storage.find_first_of(".*"));
}

inline bool startsFromLocal(std::string_view Storage) {
  return variableOf(Storage).find('@') != std::string_view::npos;
}

} // namespace ompxray
