#include "fixes/Directive.h"

#include "fixes/Tokens.h"
#include "support/Text.h"

#include <algorithm>
#include <array>
#include <span>

namespace ompxray {
namespace {

constexpr std::size_t None = std::string_view::npos;

/// A directive's lines with blanks for all but its words, so that offsets hold.
struct Blanked {
  std::string Text;
  unsigned LastLine = 0;

  void blank(std::size_t Begin, std::size_t End) {
    std::fill(Text.begin() + Begin, Text.begin() + std::min(End, Text.size()),
              ' ');
  }
};

std::optional<Blanked> blankPragma(const SourceFile &File, unsigned First) {
  const std::size_t Begin = File.line(First).Begin;
  if (const auto Words = tokensOf(File.textOf(File.line(First)));
      Words.size() < 3 || Words[0] != "#" || Words[1] != "pragma" ||
      Words[2] != "omp")
    return std::nullopt;
  Blanked Out{.LastLine = First - 1};
  bool InComment = false, InLineComment = false, GoesOn = true;
  while (GoesOn && Begin + Out.Text.size() < File.Text.size()) {
    const Span Line = File.line(++Out.LastLine);
    Out.Text.resize(Line.Begin - Begin, ' ');
    Out.Text += File.textOf(Line);
    const std::size_t Last = Out.Text.find_last_not_of(" \t");
    GoesOn = Last != None && Out.Text[Last] == '\\';
    if (GoesOn)
      Out.Text[Last] = ' ';
    for (std::size_t At = Line.Begin - Begin; At < Out.Text.size(); ++At) {
      const std::string_view Pair = std::string_view(Out.Text).substr(At, 2);
      InLineComment |= !InComment && Pair == "//";
      if (!InLineComment && Pair == (InComment ? "*/" : "/*")) {
        InComment = !InComment;
        Out.blank(At, At + 2);
      } else if (InComment || InLineComment) {
        Out.Text[At] = ' ';
      }
    }
    GoesOn |= InComment;
  }
  Out.blank(0, Out.Text.find("omp") + 3);
  return Out;
}

std::optional<Blanked> blankSentinels(const SourceFile &File, unsigned First) {
  constexpr std::string_view Sentinel = "!$omp";
  const std::size_t Begin = File.line(First).Begin;
  Blanked Out;
  for (unsigned Number = First; File.line(Number).Begin < File.Text.size();
       ++Number) {
    const Span Line = File.line(Number);
    const std::string_view Rest =
        File.textOf(Line).substr(File.indentationOf(Number).size());
    if (lowercase(Rest.substr(0, Sentinel.size())) != Sentinel) {
      if (Number == First || (!Rest.empty() && Rest[0] != '!'))
        break;
      continue;
    }
    std::string_view Words = Rest.substr(Sentinel.size());
    Words = Words.substr(0, Words.find('!'));
    Out.Text.resize(Words.data() - File.Text.data() - Begin, ' ');
    Out.Text += Words;
    Out.LastLine = Number;
    if (const auto Tokens = tokensOf(Words);
        Tokens.empty() || Tokens.back() != "&") {
      std::ranges::replace(Out.Text, '&', ' ');
      return Out;
    }
  }
  return std::nullopt;
}

class ClauseReader {
public:
  ClauseReader(const std::string &Text, std::size_t Offset)
      : Text(Text), Offset(Offset), Tokens(tokensOf(Text)) {}

  /// Empty if a bracket stays open.
  std::vector<Clause> readAll() {
    std::vector<Clause> All;
    while (Next < Tokens.size())
      if (const std::string_view Word = Tokens[Next++]; isName(Word)) {
        Clause &New = All.emplace_back(lowercase(Word), spanOf(Word, Word));
        if (Next < Tokens.size() && Tokens[Next] == "(" && !readList(New))
          return {};
      }
    return All;
  }

private:
  Span spanOf(std::string_view First, std::string_view Last) const {
    return {Offset + (First.data() - Text.data()),
            Offset + (Last.data() + Last.size() - Text.data())};
  }

  WrittenItem itemOf(std::span<const std::string_view> Words) const {
    WrittenItem Item{spanOf(Words.front(), Words.back())};
    const char *End = Words.front().data();
    for (const std::string_view Word : Words) {
      Item.Text += (Word.data() == End ? "" : " ") + std::string(Word);
      End = Word.data() + Word.size();
    }
    return Item;
  }

  bool readList(Clause &Into) {
    int Depth = 0;
    for (std::size_t First = ++Next; Next < Tokens.size();) {
      const std::string_view Word = Tokens[Next++];
      Depth += depthChangeOf(Word);
      const bool EndsModifiers = Word == ":" && Into.Modifiers.empty();
      if (Depth > 0 || (Depth == 0 && Word != "," && !EndsModifiers))
        continue;
      if (First < Next - 1)
        Into.Items.push_back(
            itemOf(std::span(Tokens).subspan(First, Next - 1 - First)));
      First = Next;
      if (EndsModifiers)
        std::swap(Into.Modifiers, Into.Items);
      if (Depth < 0) {
        Into.Where.End = spanOf(Word, Word).End;
        return true;
      }
    }
    return false;
  }

  const std::string &Text;
  std::size_t Offset;
  std::vector<std::string_view> Tokens;
  std::size_t Next = 0;
};

} // namespace

const Clause *Directive::find(std::string_view Name) const {
  const auto Found = std::ranges::find(Clauses, Name, &Clause::Name);
  return Found == Clauses.end() ? nullptr : &*Found;
}

std::vector<ClauseItem> Directive::itemsOn(std::string_view Base) const {
  std::vector<ClauseItem> Found;
  for (const Clause &In : Clauses)
    for (const WrittenItem &Item : In.Items)
      if ((In.Name == "map" || In.Name == "to" || In.Name == "from") &&
          normalized(Item.parts().Base, IsFortran) ==
              normalized(Base, IsFortran))
        Found.push_back({In, Item});
  return Found;
}

const WrittenItem *Directive::writtenMapTypeOf(const Clause &Of) {
  constexpr std::array<std::string_view, 6> Types{"to",    "from",    "tofrom",
                                                  "alloc", "release", "delete"};
  for (const WrittenItem &Word : Of.Modifiers)
    if (std::ranges::count(Types, lowercase(Word.Text)))
      return &Word;
  return nullptr;
}

std::string Directive::mapTypeOf(const Clause &Of) const {
  if (Of.Name != "map")
    return Of.Name;
  if (const WrittenItem *Written = writtenMapTypeOf(Of))
    return lowercase(Written->Text);
  return has("enter") ? "to" : has("exit") ? "from" : "tofrom";
}

std::optional<Directive> readDirective(const SourceFile &File, unsigned Line) {
  const auto Words =
      File.IsFortran ? blankSentinels(File, Line) : blankPragma(File, Line);
  if (!Words)
    return std::nullopt;
  const std::size_t Begin = File.line(Line).Begin;
  std::vector<Clause> Clauses = ClauseReader(Words->Text, Begin).readAll();
  if (Clauses.empty())
    return std::nullopt;
  const Span Where{Begin + File.indentationOf(Line).size(),
                   Clauses.back().Where.End};
  return Directive{Where, Words->LastLine, File.IsFortran, std::move(Clauses)};
}

} // namespace ompxray
