#include "offline/outline/Directive.h"

#include "offline/outline/Storage.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <algorithm>
#include <array>

namespace ompxray {

const WrittenItem *Clause::writtenMapType() const {
  constexpr std::array<std::string_view, 6> Types{"to",    "from",    "tofrom",
                                                  "alloc", "release", "delete"};
  for (const WrittenItem &Word : Modifiers)
    if (std::ranges::count(Types, lowercase(Word.Text)))
      return &Word;
  return nullptr;
}

const Clause *Directive::find(std::string_view Name) const {
  const auto Found = std::ranges::find(Clauses, Name, &Clause::Name);
  return Found == Clauses.end() ? nullptr : &*Found;
}

bool Directive::has(std::string_view Name) const {
  return std::ranges::count(Words, Name) || find(Name);
}

std::vector<ClauseItem> Directive::itemsAt(std::string_view Storage) const {
  std::vector<ClauseItem> Found;
  for (const Clause &In : Clauses)
    for (const WrittenItem &Item : In.Items)
      if (overlap(Item.Storage, Storage))
        Found.push_back({In, Item});
  return Found;
}

std::vector<ClauseItem> Directive::itemsOn(std::string_view Base) const {
  std::vector<ClauseItem> Found;
  for (const Clause &In : Clauses)
    for (const WrittenItem &Item : In.Items)
      if (In.movesData() && normalized(Item.parts().Base, IsFortran) ==
                                normalized(Base, IsFortran))
        Found.push_back({In, Item});
  return Found;
}

std::optional<ClauseItem> Directive::itemOn(std::string_view Base) const {
  const std::vector<ClauseItem> All = itemsOn(Base);
  return All.size() == 1 ? std::optional(All[0]) : std::nullopt;
}

std::string Directive::mapTypeOf(const Clause &Of) const {
  if (Of.Name != "map")
    return Of.Name;
  if (const WrittenItem *Written = Of.writtenMapType())
    return lowercase(Written->Text);
  return has("enter") ? "to" : has("exit") ? "from" : "tofrom";
}

} // namespace ompxray
