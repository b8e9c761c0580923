// The symbols and source lines of an NVIDIA device image.
#pragma once

#include "model/Site.h"
#include "symbols/ElfImage.h"

#include <optional>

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

  /// Keeps a copy of Bytes only if they have line tables.
  explicit Cubin(std::span<const std::byte> Bytes);
  Cubin(const Cubin &) = delete;

  const std::vector<Entry> &symbols() const { return Symbols; }

  /// The file and line of an instruction.
  Place placeAt(std::size_t Section, Address Offset);

private:
  Dwarf *debugInfo();

  std::vector<Entry> Symbols;
  std::vector<std::byte> Copy;
  std::optional<ElfImage> File;
};

} // namespace ompxray
