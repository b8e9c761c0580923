// Typed access to DWARF entries. Callers serialize these, as libdw requires.
#pragma once

#include "support/Address.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <optional>
#include <string_view>
#include <vector>

namespace ompxray {

/// Deeper nesting than this is taken for damage.
inline constexpr int MaxDieDepth = 64;

// These follow an entry to its abstract origin and specification.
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

/// The functions, inlined calls and blocks that hold Code, outermost first.
std::vector<Dwarf_Die> scopesAt(Dwarf_Die Unit, Address Code);

/// The local variable or parameter that Name means at Code.
std::optional<Dwarf_Die> variableAt(Dwarf_Die Unit, Address Code,
                                    std::string_view Name);

/// Every variable or parameter called Name anywhere in the function around
/// Code, inlined calls included.
std::vector<Dwarf_Die> variablesAround(Dwarf_Die Unit, Address Code,
                                       std::string_view Name);

} // namespace ompxray
