// An ELF file that lies in memory.
#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>
#include <memory>
#include <span>
#include <string_view>

namespace ompxray {

/// Calls Visit(Elf_Scn *, const GElf_Shdr &, std::string_view Name).
template <class Visitor> void forEachSectionOf(Elf *File, Visitor Visit) {
  std::size_t Names = 0;
  elf_getshdrstrndx(File, &Names);
  GElf_Shdr Header;
  for (Elf_Scn *Section = elf_nextscn(File, nullptr);
       gelf_getshdr(Section, &Header); Section = elf_nextscn(File, Section))
    if (const char *Name = elf_strptr(File, Names, Header.sh_name))
      Visit(Section, Header, std::string_view(Name));
}

/// Not synchronized. One that is damaged, or not ELF, has no sections.
class ElfImage {
public:
  /// Bytes must outlive this.
  explicit ElfImage(std::span<const std::byte> Bytes) {
    elf_version(EV_CURRENT);
    File.reset(elf_memory(
        const_cast<char *>(reinterpret_cast<const char *>(Bytes.data())),
        Bytes.size()));
  }

  Elf *handle() const { return File.get(); }

  /// Null if it has none.
  Dwarf *debugInfo() {
    if (!Debug)
      Debug.reset(dwarf_begin_elf(handle(), DWARF_C_READ, nullptr));
    return Debug.get();
  }

  /// As forEachSectionOf.
  template <class Visitor> void forEachSection(Visitor Visit) const {
    forEachSectionOf(handle(), Visit);
  }

  bool hasSection(std::string_view Wanted) const {
    bool Found = false;
    forEachSection([&](Elf_Scn *, const GElf_Shdr &, std::string_view Name) {
      Found |= Name == Wanted;
    });
    return Found;
  }

private:
  std::unique_ptr<Elf, decltype(&elf_end)> File{nullptr, elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> Debug{nullptr, dwarf_end};
};

} // namespace ompxray
