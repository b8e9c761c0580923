// Builds the model's types from one file's DWARF.
#pragma once

#include "model/Type.h"
#include "symbols/UnitIndex.h"

#include <deque>

namespace ompxray {

/// Not synchronized. Each type is read once.
class TypeReader {
public:
  explicit TypeReader(UnitIndex &Index) : Index(Index) {}

  /// Typed is a variable, member or parameter.
  Declaration declarationOf(Dwarf_Die Typed);
  std::vector<Declaration> parametersOf(std::optional<Dwarf_Die> Function);

private:
  const Type *typeOf(Dwarf_Die Typed);
  void read(Dwarf_Die Die, Type &Into);
  void readPointer(Dwarf_Die Die, Type &Into);
  void readArray(Dwarf_Die Die, Type &Into);
  void readRecord(Dwarf_Die Die, Type &Into);

  UnitIndex &Index;
  std::deque<Type> Types;
  std::unordered_map<const void *, const Type *> Known;
  const Type Unknown;
  int Depth = 0;
};

} // namespace ompxray
