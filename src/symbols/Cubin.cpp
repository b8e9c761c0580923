#include "symbols/Cubin.h"

#include <cstring>

namespace ompxray {
namespace {

/// Every section of a cubin starts at 0. These addresses keep them apart.
constexpr Address addressIn(std::size_t Section, Address Offset) {
  return (Address{Section} << 32) + Offset;
}

void readSymbols(Elf *File, Elf_Scn *Table, std::size_t Names,
                 std::vector<Cubin::Entry> &Into) {
  constexpr unsigned EntryPoint = 0x10, CudaObject = 13;
  GElf_Sym Symbol;
  for (int Index = 0; gelf_getsym(elf_getdata(Table, nullptr), Index, &Symbol);
       ++Index) {
    const unsigned Type = GELF_ST_TYPE(Symbol.st_info);
    const char *Name = elf_strptr(File, Names, Symbol.st_name);
    if (Name && Symbol.st_size && Symbol.st_shndx != SHN_UNDEF &&
        (Type == STT_FUNC || Type == STT_OBJECT || Type == CudaObject))
      Into.push_back({Name,
                      Symbol.st_shndx,
                      {Symbol.st_value, Symbol.st_size},
                      Type == STT_FUNC,
                      (Symbol.st_other & EntryPoint) != 0});
  }
}

/// Applies the 64-bit addresses among one section's relocations.
void relocate(Elf *File, Elf_Scn *Section, const GElf_Shdr &Header) {
  constexpr unsigned Absolute64 = 2;
  Elf_Data *Relocations = elf_getdata(Section, nullptr);
  Elf_Data *Symbols = elf_getdata(elf_getscn(File, Header.sh_link), nullptr);
  Elf_Data *Patched = elf_getdata(elf_getscn(File, Header.sh_info), nullptr);
  for (int Index = 0; Patched && Patched->d_buf; ++Index) {
    GElf_Rela Entry{};
    GElf_Rel Short;
    if (Header.sh_type == SHT_REL && gelf_getrel(Relocations, Index, &Short))
      Entry = {Short.r_offset, Short.r_info, 0};
    else if (!gelf_getrela(Relocations, Index, &Entry))
      return;
    GElf_Sym Symbol;
    Address Value = Entry.r_addend;
    if (GELF_R_TYPE(Entry.r_info) != Absolute64 ||
        !AddressRange{0, Patched->d_size}.contains(
            {Entry.r_offset, sizeof Value}) ||
        !gelf_getsym(Symbols, GELF_R_SYM(Entry.r_info), &Symbol) ||
        GELF_ST_TYPE(Symbol.st_info) != STT_FUNC)
      continue;
    std::byte *Slot = static_cast<std::byte *>(Patched->d_buf) + Entry.r_offset;
    if (Header.sh_type == SHT_REL)
      std::memcpy(&Value, Slot, sizeof Value);
    Value += addressIn(Symbol.st_shndx, Symbol.st_value);
    std::memcpy(Slot, &Value, sizeof Value);
  }
}

} // namespace

Cubin::Cubin(std::span<const std::byte> Bytes) {
  const ElfImage Original(Bytes);
  Original.forEachSection(
      [&](Elf_Scn *Section, const GElf_Shdr &Header, std::string_view Name) {
        if (Header.sh_type == SHT_SYMTAB)
          readSymbols(Original.handle(), Section, Header.sh_link, Symbols);
        else if (Name == ".debug_line")
          Copy.assign(Bytes.begin(), Bytes.end());
      });
}

Dwarf *Cubin::debugInfo() {
  if (!File)
    File.emplace(Copy).forEachSection([this](Elf_Scn *Section,
                                             const GElf_Shdr &Header,
                                             std::string_view Name) {
      if (Name == ".rel.debug_line" || Name == ".rela.debug_line")
        relocate(File->handle(), Section, Header);
    });
  return File->debugInfo();
}

// By the line tables alone, since an image with -lineinfo has no compile unit.
Place Cubin::placeAt(std::size_t Section, Address Offset) {
  const Address Code = addressIn(Section, Offset);
  Dwarf_CU *Unit = nullptr;
  Dwarf_Lines *Rows = nullptr;
  std::size_t Count = 0;
  Dwarf_Line *Best = nullptr;
  Address BestStart = addressIn(Section, 0);
  for (Dwarf_Off Table = 0;
       dwarf_next_lines(debugInfo(), Table, &Table, &Unit, nullptr, nullptr,
                        &Rows, &Count) == 0;)
    for (std::size_t Number = 0; Number < Count; ++Number) {
      Dwarf_Line *Row = dwarf_onesrcline(Rows, Number);
      Dwarf_Addr Start = 0;
      bool Ends = false;
      dwarf_lineaddr(Row, &Start);
      dwarf_lineendsequence(Row, &Ends);
      // Of several rows for one instruction, the first is not an inlined
      // call's.
      if (!Ends && Start <= Code &&
          (Start > BestStart || (!Best && Start == BestStart))) {
        Best = Row;
        BestStart = Start;
      }
    }
  int Line = 0;
  const char *Source = dwarf_linesrc(Best, nullptr, nullptr);
  if (!Source || dwarf_lineno(Best, &Line) != 0)
    return {};
  return {Source, static_cast<unsigned>(Line), {}};
}

} // namespace ompxray
