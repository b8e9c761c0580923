#include "symbols/Dies.h"

namespace ompxray {
namespace {

/// Returns the null entry that ends the children, if it was found. clang emits
/// no DW_AT_sibling, so libdw would read them all again to get past Parent.
unsigned char *visitChildren(Dwarf_Die Parent, int Depth,
                             const TreeVisitor &Visit) {
  Dwarf_Die Child, Next{};
  for (int Status = dwarf_child(&Parent, &Child); Status == 0; Child = Next) {
    unsigned char *End = Visit(Child, Parent, Depth) && Depth < MaxDieDepth
                             ? visitChildren(Child, Depth + 1, Visit)
                             : nullptr;
    if (End &&
        dwarf_die_addr_die(dwarf_cu_getdwarf(Child.cu), End + 1, &Next) &&
        Next.cu == Child.cu) {
      Status = End[1] == 0;
    } else {
      Next = {};
      Status = dwarf_siblingof(&Child, &Next);
    }
  }
  return static_cast<unsigned char *>(Next.addr);
}

std::optional<Dwarf_Die> innerScopeAt(Dwarf_Die Scope, Address Code) {
  Dwarf_Die Child;
  for (int Status = dwarf_child(&Scope, &Child); Status == 0;
       Status = dwarf_siblingof(&Child, &Child))
    if (const int Tag = tagOf(Child);
        (Tag == DW_TAG_subprogram || Tag == DW_TAG_inlined_subroutine ||
         Tag == DW_TAG_lexical_block) &&
        dwarf_haspc(&Child, Code) == 1)
      return Child;
  return std::nullopt;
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

void visitTree(Dwarf_Die Root, const TreeVisitor &Visit) {
  visitChildren(Root, 0, Visit);
}

// libdw's own search does not enter namespaces, where clang puts function
// definitions.
std::vector<Dwarf_Die> functionsIn(Dwarf_Die Unit) {
  std::vector<Dwarf_Die> Found;
  // Fortran's internal procedures lie inside their host's entry.
  const bool NestsFunctions = isFortran(Unit);
  visitTree(Unit, [&](Dwarf_Die Entry, Dwarf_Die, int) {
    const int Tag = tagOf(Entry);
    if (Tag == DW_TAG_subprogram && (dwarf_hasattr(&Entry, DW_AT_low_pc) ||
                                     dwarf_hasattr(&Entry, DW_AT_ranges)))
      Found.push_back(Entry);
    return Tag == DW_TAG_namespace || Tag == DW_TAG_module ||
           (Tag == DW_TAG_subprogram && NestsFunctions);
  });
  return Found;
}

Scopes scopesIn(Dwarf_Die Function, Address Code) {
  Scopes Found;
  for (std::optional Next = Function; Next && Found.size() <= MaxDieDepth;
       Next = innerScopeAt(*Next, Code))
    Found.push_back(*Next);
  return Found;
}

std::optional<Dwarf_Die> variableAt(const Scopes &Around,
                                    std::string_view Name) {
  for (auto Scope = Around.rbegin(); Scope != Around.rend(); ++Scope) {
    for (const Dwarf_Die Child : contentsOf(*Scope))
      if (isVariableNamed(Child, Name))
        return Child;
    if (tagOf(*Scope) != DW_TAG_lexical_block)
      break;
  }
  return std::nullopt;
}

std::vector<Dwarf_Die> variablesAround(const Scopes &Around,
                                       std::string_view Name) {
  std::vector<Dwarf_Die> Found;
  if (!Around.empty())
    collect(Around[0], Name, 0, Found);
  return Found;
}

} // namespace ompxray
