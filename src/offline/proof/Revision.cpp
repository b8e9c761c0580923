#include "offline/proof/Revision.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

/// With its line end.
std::string_view wholeLine(const SourceFile &File, unsigned Line) {
  return File.textOf({File.line(Line).Begin, File.line(Line + 1).Begin});
}

/// The new text goes into the piece that has the start of Part.
void replace(std::vector<std::string> &Pieces, Span Part,
             const std::string &Text) {
  std::size_t Start = 0;
  bool IsPlaced = false;
  for (std::string &Piece : Pieces) {
    const std::size_t End = Start + Piece.size();
    if (Part.Begin < End || &Piece == &Pieces.back()) {
      if (IsPlaced && Part.End <= Start)
        return;
      const std::size_t From = std::max(Part.Begin, Start);
      Piece.replace(From - Start, std::min(Part.End, End) - From,
                    std::exchange(IsPlaced, true) ? "" : Text);
    }
    Start = End;
  }
}

} // namespace

void Revision::apply(const Patch &Edits) {
  for (const auto &[Path, Patched] : Edits.Files) {
    const SourceFile &Old = Patched.Old;
    EditedFile &File = Files[Path];
    if (!File.Original) {
      File.Original = std::make_shared<SourceFile>(Old);
      for (unsigned Line = 1; Line <= Old.lineAt(Old.Text.size()); ++Line)
        File.Pieces.emplace_back(wholeLine(Old, Line));
    }
    for (auto Next = Patched.Edits.rbegin(); Next != Patched.Edits.rend();
         ++Next)
      replace(File.Pieces,
              {*Old.offsetOf(Next->Begin), *Old.offsetOf(Next->End)},
              Next->Text);
  }
}

std::map<std::string, std::string> Revision::texts() const {
  std::map<std::string, std::string> All;
  for (const auto &[Path, File] : Files)
    if (std::string Text = fmt::to_string(fmt::join(File.Pieces, ""));
        Text != File.Original->Text)
      All[Path] = std::move(Text);
  return All;
}

std::vector<PatchedFile> Revision::changes() const {
  std::vector<PatchedFile> All;
  for (const auto &[Path, File] : Files) {
    const SourceFile &Old = *File.Original;
    PatchedFile Patched{Old};
    for (unsigned Line = 1; Line <= File.Pieces.size(); ++Line)
      if (File.Pieces[Line - 1] != wholeLine(Old, Line))
        Patched.Edits.insert({Path,
                              {Line, 1},
                              Old.positionOf(Old.line(Line + 1).Begin),
                              File.Pieces[Line - 1]});
    if (!Patched.Edits.empty())
      All.push_back(std::move(Patched));
  }
  return All;
}

unsigned Revision::originalLine(const std::string &Path, unsigned Line) const {
  const auto File = Files.find(Path);
  if (File == Files.end())
    return Line;
  unsigned Original = 1, Ends = 0;
  for (const std::string &Piece : File->second.Pieces) {
    Ends += std::ranges::count(Piece, '\n');
    if (Ends >= Line || &Piece == &File->second.Pieces.back())
      break;
    ++Original;
  }
  return Original;
}

} // namespace ompxray
