#include "source/SourceFile.h"

#include "SourceChecksums.h"
#include "source/Suffixes.h"

#include <algorithm>
#include <fstream>

namespace ompxray {
namespace {

bool startsCodePoint(unsigned char Byte) { return (Byte & 0xc0) != 0x80; }

} // namespace

SourceFile::SourceFile(std::string Name, std::string Bytes)
    : Path(std::move(Name)), Text(std::move(Bytes)),
      IsFortran(isFortranFile(Path)), LineStarts{0} {
  for (std::size_t At = 0; (At = Text.find('\n', At)) != std::string::npos;)
    LineStarts.push_back(++At);
}

std::optional<SourceFile> SourceFile::read(const std::filesystem::path &Path) {
  std::error_code NotAFile;
  const std::uintmax_t Size = file_size(Path, NotAFile);
  if (Size > MaxSize)
    return std::nullopt;
  std::string Text(Size, '\0');
  if (!std::ifstream(Path, std::ios::binary).read(Text.data(), Size))
    return std::nullopt;
  return SourceFile(Path, std::move(Text));
}

std::filesystem::path SourceFile::pathOf(const Place &Where) {
  const auto Whole = std::filesystem::path(Where.Folder) / Where.File;
  std::error_code Unreadable;
  return exists(Whole, Unreadable) ? Whole : std::filesystem::path(Where.File);
}

std::optional<SourceFile> SourceFile::of(const Place &Where) {
  return read(pathOf(Where));
}

std::uint64_t SourceFile::checksum() const { return checksumOf(Text); }

Span SourceFile::line(unsigned Number) const {
  if (Number - 1 >= LineStarts.size())
    return {Text.size(), Text.size()};
  const std::size_t Begin = LineStarts[Number - 1],
                    End = Number == LineStarts.size() ? Text.size()
                                                      : LineStarts[Number] - 1;
  return {Begin, End - (End > Begin && Text[End - 1] == '\r')};
}

unsigned SourceFile::lineAt(std::size_t At) const {
  return std::ranges::upper_bound(LineStarts, At) - LineStarts.begin();
}

Position SourceFile::positionOf(std::size_t At) const {
  const unsigned Line = lineAt(At);
  return {Line, static_cast<unsigned>(
                    1 + std::ranges::count_if(textOf({line(Line).Begin, At}),
                                              startsCodePoint))};
}

std::optional<std::size_t> SourceFile::offsetOf(Position Where) const {
  if (Where.Line - 1 >= LineStarts.size())
    return std::nullopt;
  const Span Whole = line(Where.Line);
  for (std::size_t At = Whole.Begin; At <= Whole.End; ++At)
    if (startsCodePoint(Text[At]) && --Where.Column == 0)
      return At;
  return std::nullopt;
}

std::string_view SourceFile::indentationOf(unsigned Line) const {
  const std::string_view Whole = textOf(line(Line));
  return Whole.substr(0, Whole.find_first_not_of(" \t"));
}

std::string_view SourceFile::lineEndOf(unsigned Line) const {
  // The last line may have none.
  const bool IsOpen = line(Line).End == Text.size() && Line > 1;
  return Text[line(Line - IsOpen).End] == '\r' ? "\r\n" : "\n";
}

std::string sourceLinesFrom(const Place &Where, unsigned Count) {
  const auto File = Where.Line ? SourceFile::of(Where) : std::nullopt;
  return File ? std::string(
                    File->textOf({File->line(Where.Line).Begin,
                                  File->line(Where.Line + Count - 1).End}))
              : "";
}

} // namespace ompxray
