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

/// Whether a correct program may mean the values that an edit replaces. A run
/// on the host alone has one copy of all data, so it agrees with such an edit
/// either way.
enum class OldValues : std::uint8_t {
  AreNotMeant,
  /// Only a program that passes its check, here or on the host, can show it.
  AreUnknown,
  /// They were an input, which a reference solution may start from.
  MayBeMeant,
  /// The source shows that they have a use.
  SeemMeant,
};

/// The edits that make a finding's fix, all of them or none.
struct PlannedEdits {
  std::vector<Edit> Edits;
  bool AreExact = false;
  /// Why they are not, or why there are none; may be empty.
  std::string ReviewReason;
};

/// Whether applying one spoils the other. Insertions at one place can both be
/// made, unless they are two answers about the same variable, or about a
/// pointer and what it leads to.
inline bool conflict(const Edit &Left, std::string_view LeftVariable,
                     const Edit &Right, std::string_view RightVariable) {
  const auto WithoutSubscripts = [](std::string_view Name) {
    return Name.substr(0, Name.find_first_of("[("));
  };
  const auto IsPartOf = [&](std::string_view Part, std::string_view Whole) {
    Part = WithoutSubscripts(Part);
    Whole = WithoutSubscripts(Whole);
    return Part == Whole ||
           (Part.starts_with(Whole) && Part[Whole.size()] == '-');
  };
  if (Left.File != Right.File || Left == Right)
    return false;
  if (Left.Begin == Left.End && Right.Begin == Right.End)
    return Left.Begin == Right.Begin &&
           (IsPartOf(LeftVariable, RightVariable) ||
            IsPartOf(RightVariable, LeftVariable));
  return Left.Begin < Right.End && Right.Begin < Left.End;
}

} // namespace ompxray
