// A place in the user's source, and what its file's name says about it.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <tuple>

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

/// A translation unit, as debug information describes it.
struct CompileUnit {
  std::string Folder, File;
  /// The compiler's version and, with -grecord-command-line, its command.
  std::string Producer;

  bool isOpenAcc() const {
    return Producer.find(" -fopenacc") != std::string::npos;
  }
  auto operator<=>(const CompileUnit &) const = default;
};

/// "at hydro.cpp:71", or as much of that as is known.
std::string phraseOf(const Place &Where);
/// "at hydro.cpp:71 in advance", likewise.
std::string phraseWithFunction(const Place &Where);

/// Libraries such as RAJA put several layers of templates around a directive.
/// Guess: the file's suffix tells. If not, the library's line is blamed.
bool isInHeader(const Place &Where);

/// By its function's namespace, or by the folder of libstdc++ and libc++, since
/// line tables alone give no namespaces.
bool isInStandardLibrary(const Place &Where);

/// File without the working folder in front, so that it holds for any checkout.
std::string withinWorkingFolder(const std::string &File);

} // namespace ompxray
