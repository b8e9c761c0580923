// The symbols and debug information of one ELF file.
#pragma once

#include "source/Place.h"
#include "symbols/Dies.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace ompxray {

struct Symbol {
  std::string LinkerName;
  AddressRange Range;
};

/// Not synchronized. Addresses are those in the file, before relocation.
/// A file that is missing or damaged answers every question with nothing.
class ObjectFile {
public:
  explicit ObjectFile(const std::filesystem::path &Path);

  /// The function or variable that holds Inside.
  std::optional<Symbol> symbolAt(Address Inside);
  std::optional<Symbol> symbolNamed(std::string_view LinkerName);

  struct Unit {
    /// Owns the line table.
    Dwarf_Die Skeleton;
    /// Owns the scopes and types; differs from Skeleton for split DWARF.
    Dwarf_Die Root;

    CompileUnit describe() const;
  };
  std::optional<Unit> unitAt(Address Code);
  std::vector<CompileUnit> units();
  Scopes scopesAt(Address Code);

  /// Empty if it has no such section.
  std::string_view sectionNamed(std::string_view Name) const;

  /// Null without debug information.
  Dwarf *debugInfo();

private:
  using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;
  using DwarfHandle = std::unique_ptr<Dwarf, decltype(&dwarf_end)>;

  bool openDebugInfo(const std::filesystem::path &Candidate);
  void indexSymbols();
  void indexUnits();

  struct Span {
    std::uint64_t Size;
    const char *Name;
  };
  struct UnitSpan {
    Address End;
    Dwarf_CU *Unit;
  };

  std::filesystem::path Path;
  ElfHandle Binary{nullptr, elf_end};
  ElfHandle DebugFile{nullptr, elf_end};
  DwarfHandle Debug{nullptr, dwarf_end};
  bool SearchedDebugInfo = false;
  std::optional<std::map<Address, Span>> Symbols;
  std::optional<std::map<Address, UnitSpan>> Units;
  /// For each unit that has been asked about, by where its ranges begin.
  std::map<const void *, std::map<Address, Dwarf_Die>> Functions;
  /// A large function takes long to search.
  std::map<Address, Scopes> KnownScopes;
};

} // namespace ompxray
