// What the suffix of a file's name says about its language.
#pragma once

#include <cstdint>
#include <string_view>

namespace ompxray {

enum class FileKind : std::uint8_t {
  NoSource,
  /// C, C++, CUDA or HIP, which a compiler is given directly.
  Unit,
  Header,
  /// C or C++ that is included in the middle of other code.
  Fragment,
  FreeFormFortran,
  FixedFormFortran,
};

/// Letter case does not count.
FileKind kindOfFile(std::string_view Path);

inline bool isFortranFile(std::string_view Path) {
  return kindOfFile(Path) >= FileKind::FreeFormFortran;
}

} // namespace ompxray
