// A change to a source file, as merged reports carry it.
#pragma once

#include "source/SourceFile.h"

namespace ompxray {

/// Replaces what lies from Begin up to, but without, End.
struct Edit {
  std::string File;
  Position Begin, End;
  std::string Text;
  /// Of the file that the positions are in; 0 if unknown.
  std::uint64_t Checksum = 0;
  /// Where the program ran, for a File that is relative.
  std::string Folder;

  auto operator<=>(const Edit &) const = default;
};

/// The edits that make a finding's fix, all of them or none.
struct PlannedEdits {
  std::vector<Edit> Edits;
  bool AreExact = false;
  /// Why they are not, or why there are none; may be empty.
  std::string ReviewReason;
};

/// Whether applying one spoils the other. Insertions at one place can both be
/// made, unless they are two answers about the same variable.
inline bool conflict(const Edit &Left, std::string_view LeftVariable,
                     const Edit &Right, std::string_view RightVariable) {
  const auto WithoutSubscripts = [](std::string_view Name) {
    return Name.substr(0, Name.find_first_of("[("));
  };
  if (Left.File != Right.File || Left == Right)
    return false;
  if (Left.Begin == Left.End && Right.Begin == Right.End)
    return Left.Begin == Right.Begin &&
           WithoutSubscripts(LeftVariable) == WithoutSubscripts(RightVariable);
  return Left.Begin < Right.End && Right.Begin < Left.End;
}

} // namespace ompxray
