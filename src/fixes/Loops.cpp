#include "fixes/Loops.h"

#include "fixes/Spot.h"
#include "fixes/Tokens.h"

namespace ompxray {
namespace {

/// The lines of the loops around a spot, innermost first.
std::vector<unsigned> loopLinesAround(const Spot &Inside) {
  const SourceFile &File = Inside.source();
  std::vector<unsigned> Lines;
  if (Inside.Function) {
    for (const Span &Loop : Inside.Function->Loops)
      if (Loop.contains(Inside.At))
        Lines.insert(Lines.begin(), File.lineAt(Loop.Begin));
    return Lines;
  }
  // Without an outline, go by the indentation, since this is only advice.
  const auto IsCode = [&File](unsigned Line) {
    const auto Words = tokensOf(File.textOf(File.line(Line)));
    return !Words.empty() && Words[0] != "#" && Words[0] != "/" &&
           Words[0] != "*" && Words[0] != "{" &&
           !File.textOf(File.line(Line - 1)).ends_with('\\');
  };
  unsigned Line = Inside.line();
  while (!IsCode(Line) && File.line(Line).Begin < File.Text.size())
    ++Line;
  // A directive may be the last thing in its block.
  std::size_t Depth = File.indentationOf(Line).size() +
                      normalized(File.textOf(File.line(Line))).starts_with('}');
  for (Line = Inside.line(); Depth && --Line;)
    if (IsCode(Line) && File.indentationOf(Line).size() < Depth) {
      Depth = File.indentationOf(Line).size();
      if (const std::string_view Word =
              tokensOf(File.textOf(File.line(Line)))[0];
          Word == "for" || Word == "while" || Word == "do")
        Lines.push_back(Line);
    }
  return Lines;
}

} // namespace

std::optional<Place> loopAround(CheckContext &Ctx, std::span<const Place> Chain,
                                const WastedWork &Repeated) {
  // If more than the first copy was needed, an outer loop changes the data.
  const bool IsInvariant = Repeated.Copies <= Repeated.WastedCopies + 1 ||
                           Repeated.Reason == WasteReason::Reallocated;
  std::optional<Place> Found;
  for (const Place &Frame : Chain) {
    const auto At = spotOf(Ctx.Program, Frame, Repeated.Where.ReturnAddress);
    for (const unsigned Line : At && !At->File->IsNewer
                                   ? loopLinesAround(*At)
                                   : std::vector<unsigned>{}) {
      Found = {Frame.File, Line, Frame.Function, Frame.Folder};
      if (!IsInvariant)
        return Found;
    }
  }
  return Found;
}

} // namespace ompxray
