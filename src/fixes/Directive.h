// Reads the clauses of a directive in C, C++ or free-form Fortran.
#pragma once

#include "fixes/SourceFile.h"
#include "model/Site.h"

namespace ompxray {

struct WrittenItem {
  Span Where;
  /// On one line, without comments.
  std::string Text;

  ListItem parts() const { return Variable(Text).Parts; }
};

/// A word of the directive's name counts as a clause with no items.
struct Clause {
  /// In lower case.
  std::string Name;
  Span Where;
  /// What stands before the colon, split at its commas.
  std::vector<WrittenItem> Modifiers;
  std::vector<WrittenItem> Items;
};

struct ClauseItem {
  const Clause &In;
  const WrittenItem &Item;
};

struct Directive {
  /// Null if it has none.
  const Clause *find(std::string_view Name) const;
  bool has(std::string_view Name) const { return find(Name) != nullptr; }
  bool isDataRegion() const {
    return has("data") && !has("enter") && !has("exit");
  }

  /// The items of map, to and from clauses that are Base, or sections of it.
  std::vector<ClauseItem> itemsOn(std::string_view Base) const;
  /// "tofrom", "alloc" and so on, also where it is left out. For a clause of
  /// an update, its name.
  std::string mapTypeOf(const Clause &Of) const;
  /// The modifier that is the map type; null if it is left out.
  static const WrittenItem *writtenMapTypeOf(const Clause &Of);

  /// From "#" or "!" to the end of its last clause.
  Span Where;
  unsigned LastLine = 0;
  bool IsFortran = false;
  std::vector<Clause> Clauses;
};

/// The OpenMP directive that starts on that line, with its continuation lines.
std::optional<Directive> readDirective(const SourceFile &File, unsigned Line);

} // namespace ompxray
