// What the clang plugin and the library agree on about outlines.
#pragma once

#include <cstdint>
#include <string_view>

namespace ompxray {

/// It is not loaded at run time. It has a line of JSON for each source file of
/// each unit, whose fields are the members in fixes/Outline.h.
inline constexpr const char *OutlineSection = ".ompxray.outline";

/// Tells whether a source file has changed. It is 64-bit FNV-1a.
constexpr std::uint64_t checksumOf(std::string_view Text) {
  std::uint64_t Hash = 0xcbf29ce484222325;
  for (const unsigned char Byte : Text)
    Hash = (Hash ^ Byte) * 0x100000001b3;
  return Hash;
}

} // namespace ompxray
