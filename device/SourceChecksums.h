// How a rebuilt binary shows which versions of its source files it was made
// from. It holds only hashes, and so neither their names nor their text.
#pragma once

#include <cstdint>
#include <string_view>

namespace ompxray {

/// The section is not loaded at run time. It is an array of SourceChecksum.
inline constexpr const char *SourceChecksumSection = ".ompxray.checksums";

struct SourceChecksum {
  /// Of the file's absolute path with links resolved, and of its contents.
  std::uint64_t OfPath, OfText;
};

/// 64-bit FNV-1a. Reports store it, so it never changes.
constexpr std::uint64_t checksumOf(std::string_view Text) {
  std::uint64_t Hash = 0xcbf29ce484222325;
  for (const unsigned char Byte : Text)
    Hash = (Hash ^ Byte) * 0x100000001b3;
  return Hash;
}

} // namespace ompxray
