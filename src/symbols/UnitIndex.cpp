#include "symbols/UnitIndex.h"

#include <algorithm>

namespace ompxray {
namespace {

std::uint64_t sizeOfUnit(Dwarf_Die Unit) {
  const Dwarf_Off Start = dwarf_dieoffset(&Unit) - dwarf_cuoffset(&Unit);
  Dwarf_Off Next = Start;
  dwarf_nextcu(dwarf_cu_getdwarf(Unit.cu), Start, &Next, nullptr, nullptr,
               nullptr, nullptr);
  return Next - Start;
}

} // namespace

void UnitIndex::readScope(Dwarf_Die Scope, const std::string &Prefix,
                          int Depth) {
  if (Depth > MaxDieDepth)
    return;
  for (Dwarf_Die Child : childrenOf(Scope)) {
    const auto Qualified = [&] { return Prefix + std::string(nameOf(Child)); };
    switch (tagOf(Child)) {
    case DW_TAG_subprogram:
      if (tagOf(Scope) == DW_TAG_class_type ||
          tagOf(Scope) == DW_TAG_structure_type)
        break;
      // An entry with an origin is one copy of an inlined function.
      if (nameOf(Child).starts_with("__omp_offloading_") &&
          !dwarf_hasattr(&Child, DW_AT_abstract_origin))
        Kernels.try_emplace(std::string(nameOf(Child)), Child);
      else if (isKernelStub(Child) &&
               !dwarf_hasattr(&Child, DW_AT_abstract_origin))
        Stubs.push_back(Child);
      else if (isFortran(Child))
        readScope(Child, Prefix, Depth + 1);
      break;
    case DW_TAG_variable:
      if (dwarf_hasattr(&Child, DW_AT_location)) {
        const std::string_view Linker = stringOf(Child, DW_AT_linkage_name);
        Globals.try_emplace(
            std::string(Linker.empty() ? nameOf(Child) : Linker), Child);
        if (isFortran(Child))
          Globals.try_emplace(std::string(nameOf(Child)), Child);
      }
      break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      if (Prefix.starts_with("std::") || Prefix.starts_with("__gnu_cxx::"))
        StandardClasses.insert(Child.addr);
      if (dwarf_hasattr(&Child, DW_AT_declaration))
        Declarations[Child.addr] = Qualified();
      else
        Definitions.try_emplace(Qualified(), Child);
      [[fallthrough]];
    case DW_TAG_namespace:
    case DW_TAG_module:
      readScope(Child, Qualified() + "::", Depth + 1);
      break;
    default:
      break;
    }
  }
}

void UnitIndex::read(Dwarf_Die Unit) {
  if (ReadUnits.insert(Unit.addr).second)
    readScope(Unit, "", 0);
}

bool UnitIndex::readAnotherUnit() {
  Dwarf_Die Skeleton{}, Split{};
  std::uint8_t UnitType = 0;
  if (Searched >= SearchBudget ||
      dwarf_get_units(Debug, LastSearched, &LastSearched, nullptr, &UnitType,
                      &Skeleton, &Split) != 0) {
    Searched = SearchBudget;
    return false;
  }
  const Dwarf_Die Unit =
      UnitType == DW_UT_skeleton && Split.addr ? Split : Skeleton;
  if (Unit.addr) {
    Searched += sizeOfUnit(Unit);
    read(Unit);
  }
  return true;
}

std::optional<Dwarf_Die> UnitIndex::search(const Names &In,
                                           const std::string &Name) {
  while (!In.contains(Name))
    if (!readAnotherUnit())
      return std::nullopt;
  return In.at(Name);
}

std::optional<Dwarf_Die>
UnitIndex::stub(Dwarf_Die Unit, const std::function<bool(Dwarf_Die)> &Wanted) {
  read(Unit);
  std::size_t Next = 0;
  do {
    for (; Next < Stubs.size(); ++Next)
      if (Wanted(Stubs[Next]))
        return Stubs[Next];
  } while (readAnotherUnit());
  return std::nullopt;
}

std::optional<Dwarf_Die> UnitIndex::kernel(Dwarf_Die Unit,
                                           const std::string &Name) {
  read(Unit);
  // clang's plain version has lost the types of scalars.
  for (const std::string &Candidate : {Name + "_debug__", Name})
    if (const auto Found = Kernels.find(Candidate); Found != Kernels.end())
      return Found->second;
  return std::nullopt;
}

std::optional<Dwarf_Die> UnitIndex::global(std::optional<Dwarf_Die> Unit,
                                           const std::string &LinkerName) {
  if (Unit)
    read(*Unit);
  return search(Globals, LinkerName);
}

std::optional<Dwarf_Die> UnitIndex::definitionOf(Dwarf_Die Declaration) {
  read(unitOf(Declaration));
  const auto Name = Declarations.find(Declaration.addr);
  if (Name == Declarations.end())
    return std::nullopt;
  return search(Definitions, std::string(Name->second));
}

bool UnitIndex::isInNamespaceStd(Dwarf_Die Record) {
  read(unitOf(Record));
  return StandardClasses.contains(Record.addr);
}

// clang declares the loop's counter in the outermost scope of the first
// outlined function. For a loop that is a directive of its own, it opens a
// block.
bool UnitIndex::isCombinedLoop(Dwarf_Die Unit, const std::string &Kernel) {
  read(Unit);
  const auto Region = Kernels.find(Kernel + "_debug__.omp_outlined_debug__");
  return Region != Kernels.end() &&
         std::ranges::any_of(childrenOf(Region->second), [](Dwarf_Die Child) {
           return nameOf(Child) == ".omp.iv";
         });
}

} // namespace ompxray
