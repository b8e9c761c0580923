#include "offline/outline/FortranDirective.h"

#include "source/Tokens.h"
#include "support/Text.h"

#include <algorithm>

namespace ompxray {
namespace {

constexpr std::string_view Sentinel = "!$omp";

/// The words of a directive's lines, without sentinels and continuation marks.
/// Empty if there is none on that line, or if its last line is missing.
Tokens wordsOfDirective(const SourceFile &File, unsigned First) {
  Tokens All;
  for (unsigned Line = First; File.line(Line).Begin < File.Text.size();
       ++Line) {
    const std::string_view Rest =
        File.textOf(File.line(Line)).substr(File.indentationOf(Line).size());
    if (!hasSentinel(File, Line)) {
      if (Line == First || (!Rest.empty() && Rest[0] != '!'))
        break;
      continue;
    }
    const Tokens Words = tokensOf(Rest.substr(Sentinel.size()), true);
    std::ranges::remove_copy(Words, std::back_inserter(All), "&");
    if (Words.empty() || Words.back() != "&")
      return All;
  }
  return {};
}

Span spanOf(const SourceFile &File, TokenSpan Words) {
  const std::size_t Begin = Words.front().data() - File.Text.data();
  return {Begin, Begin + textOf(Words).size()};
}

/// List is what stands between the clause's brackets.
void readList(const SourceFile &File, TokenSpan List, Clause &Into) {
  for (std::size_t First = 0; First < List.size();) {
    const std::size_t End =
        endOfOperand(List, First, Into.Modifiers.empty() ? ",:" : ",");
    if (const TokenSpan Item = List.subspan(First, End - First); !Item.empty())
      Into.Items.push_back({spanOf(File, Item), onOneLine(Item)});
    if (End < List.size() && List[End] == ":")
      std::swap(Into.Modifiers, Into.Items);
    First = End + 1;
  }
}

} // namespace

bool hasSentinel(const SourceFile &File, unsigned Line) {
  return lowercase(File.textOf(File.line(Line))
                       .substr(File.indentationOf(Line).size(),
                               Sentinel.size())) == Sentinel;
}

// The name ends at nowait, or at the first word with a list. Any other clause
// without a list can count as a word of the name, which has() treats alike.
std::optional<Directive> readFortranDirective(const SourceFile &File,
                                              unsigned Line) {
  const Tokens Words = wordsOfDirective(File, Line);
  const TokenSpan All = Words;
  Directive Found{
      .Where = {File.line(Line).Begin + File.indentationOf(Line).size()},
      .IsFortran = true};
  for (std::size_t Next = 0; Next < All.size(); ++Next) {
    if (!isName(All[Next]))
      continue;
    const std::size_t First = Next;
    const bool HasList = Next + 1 < All.size() && All[Next + 1] == "(";
    if (HasList)
      Next = endOfOperand(All, Next + 2);
    if (Next == All.size())
      return std::nullopt;
    const Span Whole = spanOf(File, All.subspan(First, Next + 1 - First));
    const std::string Name = lowercase(All[First]);
    if (Found.Words.empty() ||
        (!HasList && Found.Clauses.empty() && Name != "nowait")) {
      Found.Words.push_back(Name);
    } else {
      Clause &New = Found.Clauses.emplace_back(Name, Whole, Found.Where.End);
      if (HasList)
        readList(File, All.subspan(First + 2, Next - First - 2), New);
    }
    Found.InLastLine = Found.Where.End = Whole.End;
  }
  return Found.Words.empty() ? std::nullopt : std::optional(Found);
}

} // namespace ompxray
