// Reads the names that the source gives to data which the binary cannot name.
// Such a name is only ever shown: a finding's identity does not depend on it.
#pragma once

#include "source/Place.h"

#include <optional>

namespace ompxray {

/// How the source spells an access, such as s.cells[i + 1] or view(i, j).
struct WrittenAccess {
  /// "s.cells"
  std::string Name;
  /// "[]" or "()" if the access ends in exactly one subscript; else empty.
  std::string Brackets;
  /// A lone name is followed by '(', as a macro's would be.
  bool IsCalled = false;
};

// The functions below return nothing unless the text has the expected form.

/// Column counts from 1, and is at the name or at an operator that assigns to
/// it.
std::optional<WrittenAccess> accessIn(std::string_view Line, unsigned Column);
/// The argument of a call of Function on the first line of Text. Position
/// counts from 0.
std::string argumentIn(std::string_view Text, std::string_view Function,
                       unsigned Position);
/// The variable that the result of that call is assigned to.
std::string assigneeIn(std::string_view Line, std::string_view Function);

/// The variable that the call or the declaration at that column gives a value.
std::string variableSetAt(std::string_view Line, unsigned Column);

} // namespace ompxray
