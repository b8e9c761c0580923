#include "offline/outline/DirectiveText.h"

#include "support/Text.h"

namespace ompxray {
namespace {

/// Where a text lies in its file.
struct Excerpt {
  std::string_view Text;
  std::size_t Offset;

  Span spanOf(TokenSpan Words) const {
    const std::size_t Begin = Offset + (Words.front().data() - Text.data());
    return {Begin, Begin + textOf(Words).size()};
  }
};

/// List is what stands between the clause's brackets.
void readList(Excerpt In, TokenSpan List, Clause &Into) {
  for (std::size_t First = 0; First < List.size();) {
    const std::size_t End =
        endOfOperand(List, First, Into.Modifiers.empty() ? ",:" : ",");
    if (const TokenSpan Item = List.subspan(First, End - First); !Item.empty())
      Into.Items.push_back({In.spanOf(Item), onOneLine(Item)});
    if (End < List.size() && List[End] == ":")
      std::swap(Into.Modifiers, Into.Items);
    First = End + 1;
  }
}

} // namespace

// The name ends at nowait or async, or at the first word with a list. Any other
// clause without a list can count as a word of the name, which has() treats
// alike.
bool readDirective(TokenSpan Words, std::string_view Text, std::size_t Offset,
                   Directive &Into) {
  const Excerpt In{Text, Offset};
  for (std::size_t Next = 0; Next < Words.size(); ++Next) {
    if (!isName(Words[Next]))
      continue;
    const std::size_t First = Next;
    const bool HasList = Next + 1 < Words.size() && Words[Next + 1] == "(";
    if (HasList)
      Next = endOfOperand(Words, Next + 2);
    if (Next == Words.size())
      return false;
    const Span Whole = In.spanOf(Words.subspan(First, Next + 1 - First));
    const std::string Name = lowercase(Words[First]);
    if (Into.Words.empty() || (!HasList && Into.Clauses.empty() &&
                               Name != "nowait" && Name != "async")) {
      Into.Words.push_back(Name);
    } else {
      Clause &New = Into.Clauses.emplace_back(Name, Whole, Into.Where.End);
      if (HasList)
        readList(In, Words.subspan(First + 2, Next - First - 2), New);
    }
    Into.Where.End = Whole.End;
  }
  return !Into.Words.empty();
}

} // namespace ompxray
