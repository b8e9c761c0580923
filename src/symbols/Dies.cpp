#include "symbols/Dies.h"

namespace ompxray {
namespace {

bool descend(Dwarf_Die Parent, Address Code, int Depth,
             std::vector<Dwarf_Die> &Scopes) {
  if (Depth > MaxDieDepth)
    return false;
  for (Dwarf_Die Child : childrenOf(Parent)) {
    switch (tagOf(Child)) {
    case DW_TAG_subprogram:
    case DW_TAG_inlined_subroutine:
    case DW_TAG_lexical_block:
      if (dwarf_haspc(&Child, Code) == 1) {
        Scopes.push_back(Child);
        descend(Child, Code, Depth + 1, Scopes);
        return true;
      }
      break;
    case DW_TAG_namespace:
    case DW_TAG_module:
      if (descend(Child, Code, Depth + 1, Scopes))
        return true;
      break;
    default:
      break;
    }
  }
  return false;
}

} // namespace

std::string_view stringOf(Dwarf_Die Die, unsigned Attribute) {
  Dwarf_Attribute Value;
  const char *Text =
      dwarf_formstring(dwarf_attr_integrate(&Die, Attribute, &Value));
  return Text ? Text : "";
}

std::optional<std::uint64_t> numberOf(Dwarf_Die Die, unsigned Attribute) {
  Dwarf_Attribute Value;
  Dwarf_Word Number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&Die, Attribute, &Value), &Number))
    return std::nullopt;
  return Number;
}

std::optional<Dwarf_Die> referenceOf(Dwarf_Die Die, unsigned Attribute) {
  Dwarf_Attribute Value;
  Dwarf_Die Referenced;
  if (!dwarf_formref_die(dwarf_attr_integrate(&Die, Attribute, &Value),
                         &Referenced))
    return std::nullopt;
  return Referenced;
}

std::vector<Dwarf_Die> childrenOf(Dwarf_Die Die) {
  std::vector<Dwarf_Die> Children;
  Dwarf_Die Child;
  for (int Status = dwarf_child(&Die, &Child); Status == 0;
       Status = dwarf_siblingof(&Child, &Child))
    Children.push_back(Child);
  return Children;
}

// libdw's dwarf_getscopes does not enter namespaces, where clang puts
// function definitions.
std::vector<Dwarf_Die> scopesAt(Dwarf_Die Unit, Address Code) {
  std::vector<Dwarf_Die> Scopes;
  descend(Unit, Code, 0, Scopes);
  return Scopes;
}

} // namespace ompxray
