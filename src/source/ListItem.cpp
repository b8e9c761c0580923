#include "source/ListItem.h"

#include "source/Tokens.h"

namespace ompxray {

ListItem partsOfItem(std::string_view Item) {
  const Tokens All = tokensOf(Item);
  const auto Between = [&](std::size_t Left, std::size_t Right) {
    return std::string(All[Left].end(), All[Right].begin());
  };
  const auto Before = [&](std::size_t Index) {
    return std::string(Item.begin(), All[Index].begin());
  };
  ListItem Parts{.Root =
                     std::string(Item.substr(0, Item.find_first_of("[.-%"))),
                 .Base = std::string(Item),
                 .IsSubscripted = Item.ends_with(']')};
  for (std::size_t Next = 0; Next < All.size(); ++Next) {
    Parts.HasMember |=
        All[Next] == "." || All[Next] == "%" || All[Next] == "->";
    if (All[Next] != "[")
      continue;
    const std::size_t Colon = endOfOperand(All, Next + 1, ":"),
                      Closing = endOfOperand(All, Next + 1);
    if (Colon != Closing && Parts.Base == Item)
      Parts.Base = Before(Next);
    if (Colon != Closing && Closing + 1 == All.size()) {
      Parts.Lower = Between(Next, Colon);
      Parts.Length = Between(Colon, Closing);
    }
    Next = Closing;
  }
  // Fortran's subscripts follow a name, and C's brackets come first.
  if (const std::size_t First = Item.find('(');
      !All.empty() && First && First < Item.find_first_of("[*")) {
    Parts.Root.resize(std::min(Parts.Root.size(), First));
    if (const std::size_t Opening = openingOf(All, All.size() - 1);
        Item.ends_with(')') && Opening < All.size())
      Parts.Base = Before(Opening);
  }
  return Parts;
}

} // namespace ompxray
