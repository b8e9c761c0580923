// Finds DWARF entries by name, reading as few compile units as it can.
#pragma once

#include "symbols/Dies.h"

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>

namespace ompxray {

inline constexpr std::string_view KernelStubPrefix = "__device_stub_";

inline bool isKernelStub(Dwarf_Die Function) {
  return nameOf(Function).starts_with(KernelStubPrefix) ||
         stringOf(Function, DW_AT_linkage_name).find(KernelStubPrefix) !=
             std::string_view::npos;
}

/// Not synchronized.
class UnitIndex {
public:
  /// A search beyond the unit at hand gives up after this much debug
  /// information in all, which bounds the delay in a large program.
  static constexpr std::uint64_t SearchBudget = 24 << 20;

  explicit UnitIndex(Dwarf *Debug) : Debug(Debug) {}

  /// The host version of a kernel that is launched from Unit.
  std::optional<Dwarf_Die> kernel(Dwarf_Die Unit, const std::string &Name);

  /// The host stub of a native kernel, in Unit or elsewhere.
  std::optional<Dwarf_Die> stub(Dwarf_Die Unit,
                                const std::function<bool(Dwarf_Die)> &Wanted);
  /// Unit, if given, is tried first.
  std::optional<Dwarf_Die> global(std::optional<Dwarf_Die> Unit,
                                  const std::string &LinkerName);

  /// clang defines a class only in the units that have its constructor.
  std::optional<Dwarf_Die> definitionOf(Dwarf_Die Declaration);
  /// Whether a class belongs to the C++ library.
  bool isInNamespaceStd(Dwarf_Die Record);
  /// Whether the kernel is one combined construct with a worksharing loop.
  bool isCombinedLoop(Dwarf_Die Unit, const std::string &Kernel);

private:
  using Names = std::unordered_map<std::string, Dwarf_Die>;

  void read(Dwarf_Die Unit);
  void addFunction(Dwarf_Die Function);
  void addVariable(Dwarf_Die Variable);
  void addRecord(Dwarf_Die Record, const std::string &Prefix);
  /// False when there is none, or the budget is spent.
  bool readAnotherUnit();
  std::optional<Dwarf_Die> search(const Names &In, const std::string &Name);

  Dwarf *Debug;
  Names Kernels, Globals, Definitions;
  std::vector<Dwarf_Die> Stubs;
  /// The qualified name of each record that is only declared.
  std::unordered_map<const void *, std::string> Declarations;
  std::unordered_set<const void *> ReadUnits, StandardClasses;
  Dwarf_CU *LastSearched = nullptr;
  std::uint64_t Searched = 0;
};

} // namespace ompxray
