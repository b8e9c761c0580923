#include "offline/fixes/Columns.h"

#include "offline/outline/FortranDirective.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

constexpr std::size_t MaxColumns = 132;

/// An edit, and where its text is in the new file.
struct PlacedEdit {
  Edit *Change;
  Span InNew;
};

SourceFile withEdits(const SourceFile &File, std::vector<Edit> &Edits,
                     std::vector<PlacedEdit> &Placed) {
  std::string Text;
  std::size_t Done = 0;
  for (Edit &Next : Edits) {
    const auto Begin = File.offsetOf(Next.Begin), End = File.offsetOf(Next.End);
    if (Next.File != File.Path || !Begin || !End || *Begin < Done)
      continue;
    Text += File.textOf({Done, *Begin});
    Placed.push_back({&Next, {Text.size(), Text.size() + Next.Text.size()}});
    Text += Next.Text;
    Done = *End;
  }
  return {File.Path, Text.append(File.Text, Done)};
}

/// The start of the last token before which a line that is too long can break.
std::optional<std::size_t> breakIn(const SourceFile &File, unsigned Line) {
  constexpr std::size_t SentinelTokens = 3;
  const Span Whole = File.line(Line);
  if (Whole.size() <= MaxColumns || sentinelOn(File, Line).empty())
    return std::nullopt;
  const std::size_t Code = Whole.Begin + File.indentationOf(Line).size() + 1;
  const Tokens Words = tokensOf(File.textOf({Code, Whole.End}), true);
  std::optional<std::size_t> Best;
  int Depth = 0, BestDepth = 0;
  for (std::size_t Next = SentinelTokens; Next < Words.size(); ++Next) {
    const std::size_t At = Words[Next].data() - File.Text.data();
    Depth += depthChangeOf(Words[Next - 1]);
    // Between clauses rather than inside one, unless that gains too little.
    if (At - Whole.Begin + 2 <= MaxColumns && Words[Next] != "&" &&
        (File.Text[At - 1] == ' ' || Words[Next - 1] == ",") &&
        (!Best || Depth <= BestDepth || *Best - Whole.Begin < MaxColumns / 2))
      std::tie(Best, BestDepth) = std::pair(At, Depth);
  }
  return Best;
}

/// Returns whether it has broken a line.
bool breakOneLine(const SourceFile &File, std::vector<Edit> &Edits) {
  std::vector<PlacedEdit> Placed;
  const SourceFile New = withEdits(File, Edits, Placed);
  for (const PlacedEdit &Cause : Placed)
    for (unsigned Line = New.lineAt(Cause.InNew.Begin);
         Line <=
         New.lineAt(Cause.InNew.End - Cause.Change->Text.ends_with('\n'));
         ++Line) {
      const auto At = breakIn(New, Line);
      if (!At)
        continue;
      const std::string Break =
          fmt::format("&{}{}{} ", New.lineEndOf(Line), New.indentationOf(Line),
                      sentinelOn(New, Line));
      std::size_t InOld = *At;
      for (const auto &[Change, InNew] : Placed) {
        if (InNew.contains(*At)) {
          Change->Text.insert(*At - InNew.Begin, Break);
          return true;
        }
        if (InNew.End <= *At)
          InOld = *File.offsetOf(Change->End) + (*At - InNew.End);
      }
      Edits.push_back({File.Path, File.positionOf(InOld),
                       File.positionOf(InOld), Break, Cause.Change->Checksum});
      return true;
    }
  return false;
}

} // namespace

void keepWithinColumns(const SourceFile &File, std::vector<Edit> &Edits) {
  constexpr int MaxBreaks = 1000;
  std::ranges::sort(Edits);
  for (int Left = MaxBreaks;
       Left && File.IsFortran && breakOneLine(File, Edits); --Left)
    std::ranges::sort(Edits);
}

} // namespace ompxray
