// Typed access to DWARF entries. Callers serialize these, as libdw requires.
#pragma once

#include "support/Address.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace ompxray {

/// Deeper nesting than this is taken for damage.
inline constexpr int MaxDieDepth = 64;

// The next functions follow an entry to its abstract origin and specification.
std::string_view stringOf(Dwarf_Die Die, unsigned Attribute);
std::optional<std::uint64_t> numberOf(Dwarf_Die Die, unsigned Attribute);
std::optional<Dwarf_Die> referenceOf(Dwarf_Die Die, unsigned Attribute);

inline std::string_view nameOf(Dwarf_Die Die) {
  return stringOf(Die, DW_AT_name);
}
inline int tagOf(Dwarf_Die Die) { return dwarf_tag(&Die); }

Dwarf_Die unitOf(Dwarf_Die Die);
bool isFortran(Dwarf_Die Die);

std::vector<Dwarf_Die> childrenOf(Dwarf_Die Die);

/// Calls Visit(Entry, Parent, Depth) for the children of Root, whose Depth is
/// 0, and for those of each entry for which it returns true.
using TreeVisitor = std::function<bool(Dwarf_Die, Dwarf_Die, int)>;
void visitTree(Dwarf_Die Root, const TreeVisitor &Visit);

/// All that have code.
std::vector<Dwarf_Die> functionsIn(Dwarf_Die Unit);

/// The function, inlined calls and blocks that hold some code, outermost first.
using Scopes = std::vector<Dwarf_Die>;
Scopes scopesIn(Dwarf_Die Function, Address Code);

/// The local variable or parameter that Name means there.
std::optional<Dwarf_Die> variableAt(const Scopes &Around,
                                    std::string_view Name);

/// Every variable or parameter called Name anywhere in the function there,
/// inlined calls included.
std::vector<Dwarf_Die> variablesAround(const Scopes &Around,
                                       std::string_view Name);

} // namespace ompxray
