// An OpenMP directive as it stands in the source, in any language.
#pragma once

#include "source/ListItem.h"
#include "source/SourceFile.h"

#include <algorithm>

namespace ompxray {

struct WrittenItem {
  Span Where;
  /// On one line, without comments.
  std::string Text;
  /// As in a Use; empty for what is no variable or array section.
  std::string Storage, Type;
  /// A kernel without a clause for it would get its own copy.
  bool IsScalar = false;

  ListItem parts() const { return partsOfItem(Text); }
};

struct Clause {
  /// In lower case.
  std::string Name;
  Span Where;
  /// The end of the word or clause before it.
  std::size_t PreviousEnd = 0;
  /// What stands before the colon. Only a map type has its Where.
  std::vector<WrittenItem> Modifiers;
  std::vector<WrittenItem> Items;
  /// The clause's text cannot be written anew from these parts, as when a macro
  /// makes it.
  bool IsOpaque = false;

  bool movesData() const {
    return Name == "map" || Name == "to" || Name == "from";
  }
  /// The modifier that is the map type; null if it is left out.
  const WrittenItem *writtenMapType() const;
};

struct ClauseItem {
  const Clause &In;
  const WrittenItem &Item;
};

struct Directive {
  /// Null if it has none.
  const Clause *find(std::string_view Name) const;
  /// Whether that is a word of its name, or one of its clauses.
  bool has(std::string_view Name) const;
  bool isDataRegion() const {
    return has("data") && !has("enter") && !has("exit");
  }

  /// Whether several teams, threads or lanes run its statement.
  bool isParallel() const {
    return has("teams") || has("parallel") || has("simd") || has("loop");
  }

  /// The items of all clauses that overlap Storage.
  std::vector<ClauseItem> itemsAt(std::string_view Storage) const;
  /// The items of map, to and from clauses that are Base, or sections of it.
  std::vector<ClauseItem> itemsOn(std::string_view Base) const;
  /// The one such item; empty if there is none, or several.
  std::optional<ClauseItem> itemOn(std::string_view Base) const;
  /// "tofrom", "alloc" and so on, also where it is left out. For a clause of
  /// an update, its name.
  std::string mapTypeOf(const Clause &Of) const;

  /// Of its name, in lower case. Empty where there is no directive.
  std::vector<std::string> Words;
  std::vector<Clause> Clauses;
  /// From "#" or "!" to the end of its last clause.
  Span Where;
  /// An offset in its last line, which a comment can put after Where.
  std::size_t InLastLine = 0;
  bool IsFortran = false;
  /// See OpenAccDirective.h.
  bool IsOpenAcc = false;
  /// A directive in a macro has only its Words and Where.Begin.
  bool IsInMacro = false;
};

} // namespace ompxray
