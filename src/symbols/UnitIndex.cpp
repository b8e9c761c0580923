#include "symbols/UnitIndex.h"

#include "symbols/LlvmNames.h"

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

void UnitIndex::addFunction(Dwarf_Die Function) {
  // An entry with an origin is one copy of an inlined function.
  if (dwarf_hasattr(&Function, DW_AT_abstract_origin))
    return;
  if (llvm_names::isKernel(nameOf(Function)))
    Kernels.try_emplace(std::string(nameOf(Function)), Function);
  else if (isKernelStub(Function))
    Stubs.push_back(Function);
}

void UnitIndex::addVariable(Dwarf_Die Variable) {
  if (!dwarf_hasattr(&Variable, DW_AT_location))
    return;
  const std::string_view Linker = stringOf(Variable, DW_AT_linkage_name);
  Globals.try_emplace(std::string(Linker.empty() ? nameOf(Variable) : Linker),
                      Variable);
  if (isFortran(Variable))
    Globals.try_emplace(std::string(nameOf(Variable)), Variable);
}

void UnitIndex::addRecord(Dwarf_Die Record, const std::string &Prefix) {
  if (Prefix.starts_with("std::") || Prefix.starts_with("__gnu_cxx::"))
    StandardClasses.insert(Record.addr);
  std::string Qualified = Prefix + std::string(nameOf(Record));
  if (dwarf_hasattr(&Record, DW_AT_declaration))
    Declarations[Record.addr] = std::move(Qualified);
  else
    Definitions.try_emplace(std::move(Qualified), Record);
}

void UnitIndex::read(Dwarf_Die Unit) {
  if (!ReadUnits.insert(Unit.addr).second)
    return;
  const bool NestsFunctions = isFortran(Unit);
  // For each depth, the scopes around it, such as "std::".
  std::vector<std::string> Prefixes(MaxDieDepth + 2);
  visitTree(Unit, [&](Dwarf_Die Entry, Dwarf_Die Parent, int Depth) {
    const std::string &Prefix = Prefixes[Depth];
    switch (tagOf(Entry)) {
    case DW_TAG_subprogram:
      if (tagOf(Parent) == DW_TAG_class_type ||
          tagOf(Parent) == DW_TAG_structure_type)
        return false;
      addFunction(Entry);
      if (!NestsFunctions || llvm_names::isKernel(nameOf(Entry)))
        return false;
      Prefixes[Depth + 1] = Prefix;
      return true;
    case DW_TAG_variable:
      addVariable(Entry);
      return false;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      addRecord(Entry, Prefix);
      [[fallthrough]];
    case DW_TAG_namespace:
    case DW_TAG_module:
      Prefixes[Depth + 1].assign(Prefix).append(nameOf(Entry)).append("::");
      return true;
    default:
      return false;
    }
  });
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
  for (const std::string &Candidate :
       {Name + std::string(llvm_names::DebugSuffix), Name})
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
  const auto Region =
      Kernels.find(Kernel + std::string(llvm_names::FirstRegionSuffix));
  return Region != Kernels.end() &&
         std::ranges::any_of(childrenOf(Region->second), [](Dwarf_Die Child) {
           return nameOf(Child) == llvm_names::IterationVariable;
         });
}

} // namespace ompxray
