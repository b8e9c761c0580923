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
      // Fortran's internal procedures lie inside their host's entry, but not
      // its code.
      if (tagOf(Child) == DW_TAG_subprogram && isFortran(Child) &&
          descend(Child, Code, Depth + 1, Scopes))
        return true;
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

bool isVariableNamed(Dwarf_Die Die, std::string_view Name) {
  return (tagOf(Die) == DW_TAG_variable ||
          tagOf(Die) == DW_TAG_formal_parameter) &&
         nameOf(Die) == Name;
}

/// A variable that was optimized away is only in the scope's abstract copy.
std::vector<Dwarf_Die> contentsOf(Dwarf_Die Scope) {
  std::vector<Dwarf_Die> Contents = childrenOf(Scope);
  if (const auto Abstract = referenceOf(Scope, DW_AT_abstract_origin))
    for (const Dwarf_Die Child : childrenOf(*Abstract))
      Contents.push_back(Child);
  return Contents;
}

void collect(Dwarf_Die Scope, std::string_view Name, int Depth,
             std::vector<Dwarf_Die> &Found) {
  for (const Dwarf_Die Child : contentsOf(Scope))
    if (isVariableNamed(Child, Name))
      Found.push_back(Child);
  for (const Dwarf_Die Child : childrenOf(Scope))
    if (Depth < MaxDieDepth && (tagOf(Child) == DW_TAG_lexical_block ||
                                tagOf(Child) == DW_TAG_inlined_subroutine))
      collect(Child, Name, Depth + 1, Found);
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

Dwarf_Die unitOf(Dwarf_Die Die) {
  Dwarf_Die Unit = Die;
  dwarf_diecu(&Die, &Unit, nullptr, nullptr);
  return Unit;
}

bool isFortran(Dwarf_Die Die) {
  const auto Language = numberOf(unitOf(Die), DW_AT_language);
  return Language == DW_LANG_Fortran90 || Language == DW_LANG_Fortran95 ||
         Language == DW_LANG_Fortran03 || Language == DW_LANG_Fortran08;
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

std::optional<Dwarf_Die> variableAt(Dwarf_Die Unit, Address Code,
                                    std::string_view Name) {
  const std::vector<Dwarf_Die> Scopes = scopesAt(Unit, Code);
  for (auto Scope = Scopes.rbegin(); Scope != Scopes.rend(); ++Scope) {
    for (const Dwarf_Die Child : contentsOf(*Scope))
      if (isVariableNamed(Child, Name))
        return Child;
    if (tagOf(*Scope) != DW_TAG_lexical_block)
      break;
  }
  return std::nullopt;
}

std::vector<Dwarf_Die> variablesAround(Dwarf_Die Unit, Address Code,
                                       std::string_view Name) {
  std::vector<Dwarf_Die> Found;
  if (const std::vector<Dwarf_Die> Scopes = scopesAt(Unit, Code);
      !Scopes.empty())
    collect(Scopes[0], Name, 0, Found);
  return Found;
}

} // namespace ompxray
