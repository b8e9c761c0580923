// Places in the user's program. Sites and variables are interned and never
// freed, so plain pointers to them stay valid.
#pragma once

#include "model/Vendor.h"
#include "support/Address.h"

#include <compare>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace ompxray {

/// Parts that are not known are empty or 0.
struct Place {
  std::string File;
  unsigned Line = 0;
  std::string Function;
  /// Where the compiler ran, for a File that is relative. Not every source of
  /// places has it, so comparisons leave it out.
  std::string Folder;
  /// From 1. Few sources of places have it, and comparisons leave it out too.
  unsigned Column = 0;

  auto operator<=>(const Place &Other) const {
    return std::tie(File, Line, Function) <=>
           std::tie(Other.File, Other.Line, Other.Function);
  }
  bool operator==(const Place &Other) const { return *this <=> Other == 0; }
};

/// "at hydro.cpp:71", or as much of that as is known.
std::string phraseOf(const Place &Where);
/// "at hydro.cpp:71 in advance", likewise.
std::string phraseWithFunction(const Place &Where);

/// Libraries such as RAJA put several layers of templates around a directive.
bool isInHeader(const Place &Where);

/// By its suffix.
bool isFortranFile(std::string_view Path);

/// File without the working folder in front, so that it holds for any checkout.
std::string withinWorkingFolder(const std::string &File);

/// By its function's namespace, or by the folder of libstdc++ and libc++, since
/// line tables alone give no namespaces.
inline bool isInStandardLibrary(const Place &Where) {
  return Where.Function.starts_with("std::") ||
         Where.Function.starts_with("__gnu_cxx::") ||
         Where.File.find("/include/c++/") != std::string::npos;
}

/// The parts of a list item such as s.rows[i][first:count].
struct ListItem {
  /// The variable that it starts with: "s".
  std::string Root;
  /// All before its first array section: "s.rows[i]". In Fortran, all before
  /// its last subscripts.
  std::string Base;
  /// Empty unless it ends in an array section; either may be "".
  std::optional<std::string> Lower, Length;
  /// It names a member, outside any subscript.
  bool HasMember = false;
  /// It ends in a subscript or an array section, in C's brackets.
  bool IsSubscripted = false;

  auto operator<=>(const ListItem &) const = default;
};

/// What a map clause or a capture names, as the compiler spelled it.
struct Variable {
  explicit Variable(std::string Spelled = {}, Place Declared = {});

  std::string Name;
  Place Declared;
  ListItem Parts;

  auto operator<=>(const Variable &) const = default;
};

enum class Operation : std::uint8_t { Launch, Enter, Exit, Update, ApiCall };

/// A directive, a call of an API, or a native kernel.
struct Site {
  Operation Kind = Operation::ApiCall;
  /// What the compiler recorded; symbols/SourcePlaces.h can add to it.
  Place Recorded;
  Address ReturnAddress = 0;
  /// The linker name of the kernel that is launched here.
  std::string Kernel;
  /// flang compiled it.
  bool IsFortran = false;
  /// Set for CUDA and HIP. Their calls reach us through the vendor's own code,
  /// so the place comes from a whole stack.
  Vendor Api = Vendor::None;
  /// The callers, for a finding that is worded after the call has returned. If
  /// it is empty, they are taken from the calling thread's stack.
  std::vector<Address> Stack;

  auto operator<=>(const Site &) const = default;
};

} // namespace ompxray
