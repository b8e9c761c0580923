// The symbols and debug information of an NVIDIA device image.
#pragma once

#include "symbols/TypeReader.h"

#include <libelf.h>
#include <map>
#include <memory>
#include <span>

namespace ompxray {

/// Not synchronized, except for symbols(). An image that is damaged, or not
/// ELF, answers every question with nothing.
class Cubin {
public:
  struct Entry {
    std::string LinkerName;
    /// Each function has a section, which may also hold private copies of
    /// those that it calls.
    std::size_t Section = 0;
    /// In the section.
    AddressRange Range;
    bool IsCode = false;
    bool IsKernel = false;
  };

  /// Keeps a copy of Bytes only if they have debug information.
  explicit Cubin(std::span<const std::byte> Bytes);
  Cubin(const Cubin &) = delete;

  const std::vector<Entry> &symbols() const { return Symbols; }
  bool hasDebugInfo() const { return !Copy.empty(); }

  /// The file and line of an instruction.
  Place placeAt(std::size_t Section, Address Offset);

  /// Empty unless the image was built with -G. The types last as long as this.
  std::vector<Declaration> parametersOf(std::string_view Kernel);

private:
  Dwarf *debugInfo();

  std::vector<Entry> Symbols;
  std::vector<std::byte> Copy;
  std::unique_ptr<Elf, decltype(&elf_end)> File{nullptr, elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> Debug{nullptr, dwarf_end};
  std::optional<UnitIndex> Index;
  std::optional<TypeReader> Types;
};

} // namespace ompxray
