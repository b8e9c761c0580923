// A source file's bytes, and the lines and columns that quotes and edits count
// in.
#pragma once

#include "source/Place.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ompxray {

/// Offsets in a file; End is past the last byte.
struct Span {
  std::size_t Begin = 0, End = 0;

  bool contains(std::size_t At) const { return Begin <= At && At < End; }
  std::size_t size() const { return End - Begin; }
};

/// Both count from 1. A column is a Unicode code point, as in SARIF.
struct Position {
  unsigned Line = 0, Column = 0;

  auto operator<=>(const Position &) const = default;
};

class SourceFile {
public:
  static constexpr std::uintmax_t MaxSize = 16 << 20;

  SourceFile(std::string Path, std::string Text);
  /// Empty unless it is a readable, regular file of at most MaxSize.
  static std::optional<SourceFile> read(const std::filesystem::path &Path);
  /// The same for the file of a place. A relative name that does not lead there
  /// from the compiler's folder is tried from the working folder.
  static std::optional<SourceFile> of(const Place &Where);
  static std::filesystem::path pathOf(const Place &Where);

  /// Without its line end. Past the last line, it is empty and at the end.
  Span line(unsigned Number) const;
  unsigned lineAt(std::size_t At) const;
  Position positionOf(std::size_t At) const;
  /// Empty if the file has no such place.
  std::optional<std::size_t> offsetOf(Position Where) const;

  std::string_view textOf(Span Part) const {
    return std::string_view(Text).substr(Part.Begin, Part.size());
  }
  /// The blanks that a line starts with.
  std::string_view indentationOf(unsigned Line) const;
  /// "\n" or "\r\n", as that line has it.
  std::string_view lineEndOf(unsigned Line) const;

  /// Tells whether the file has changed. Reports store it.
  std::uint64_t checksum() const;

  std::string Path, Text;
  bool IsFortran;
  /// Whether its OpenACC directives count, and not its OpenMP ones.
  bool IsOpenAcc = false;

private:
  std::vector<std::size_t> LineStarts;
};

/// Up to Count lines from that of Where on; empty if the file cannot be read.
std::string sourceLinesFrom(const Place &Where, unsigned Count);

} // namespace ompxray
