// Reads the user's source files, for quotes and for the names written there.
#pragma once

#include "model/Site.h"

#include <cctype>

namespace ompxray {

inline bool isNameLetter(unsigned char Letter) {
  return std::isalnum(Letter) || Letter == '_' || Letter >= 0x80;
}

/// Up to Count lines, with spaces for tabs; none if the file cannot be read.
std::vector<std::string> sourceLinesFrom(const Place &Where, unsigned Count);

/// How the source spells an access, such as s.cells[i + 1] or view(i, j).
struct WrittenAccess {
  /// "s.cells"
  std::string Name;
  /// "[]" or "()" if it ends in exactly one subscript; else empty.
  std::string Brackets;
  /// A lone name is followed by '(', as a macro's would be.
  bool IsCalled = false;
};

// These return nothing unless the text has the expected form.

/// Column counts from 1, and is at the name or at an operator that assigns to
/// it.
std::optional<WrittenAccess> accessIn(std::string_view Line, unsigned Column);
/// The argument of the first call of Function in Text; Position counts from 0.
std::string argumentIn(std::string_view Text, std::string_view Function,
                       unsigned Position);
/// The variable that the result of that call is assigned to.
std::string assigneeIn(std::string_view Line, std::string_view Function);

} // namespace ompxray
