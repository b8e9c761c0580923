#include "symbols/Cubin.h"

#include <cstring>
#include <gelf.h>

namespace ompxray {
namespace {

/// Every section of a cubin starts at 0. These addresses keep them apart.
constexpr Address addressIn(std::size_t Section, Address Offset) {
  return (Address{Section} << 32) + Offset;
}

Elf *openImage(std::span<const std::byte> Bytes) {
  elf_version(EV_CURRENT);
  return elf_memory(
      const_cast<char *>(reinterpret_cast<const char *>(Bytes.data())),
      Bytes.size());
}

/// Calls Visit(Elf_Scn *, const GElf_Shdr &, std::string_view Name).
template <class Visitor> void forEachSection(Elf *File, Visitor Visit) {
  std::size_t Names = 0;
  elf_getshdrstrndx(File, &Names);
  GElf_Shdr Header;
  for (Elf_Scn *Section = elf_nextscn(File, nullptr);
       gelf_getshdr(Section, &Header); Section = elf_nextscn(File, Section))
    if (const char *Name = elf_strptr(File, Names, Header.sh_name))
      Visit(Section, Header, std::string_view(Name));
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

std::optional<Dwarf_Die> findFunction(Dwarf_Die Scope, std::string_view Linker,
                                      int Depth) {
  for (const Dwarf_Die Child : childrenOf(Scope)) {
    if (tagOf(Child) == DW_TAG_subprogram &&
        stringOf(Child, DW_AT_MIPS_linkage_name) == Linker)
      return Child;
    if (tagOf(Child) == DW_TAG_namespace && Depth < MaxDieDepth)
      if (const auto Found = findFunction(Child, Linker, Depth + 1))
        return Found;
  }
  return std::nullopt;
}

} // namespace

Cubin::Cubin(std::span<const std::byte> Bytes) {
  const decltype(File) Original(openImage(Bytes), elf_end);
  forEachSection(Original.get(), [&](Elf_Scn *Section, const GElf_Shdr &Header,
                                     std::string_view Name) {
    if (Header.sh_type == SHT_SYMTAB)
      readSymbols(Original.get(), Section, Header.sh_link, Symbols);
    else if (Name == ".debug_line")
      Copy.assign(Bytes.begin(), Bytes.end());
  });
}

Dwarf *Cubin::debugInfo() {
  if (File || Copy.empty())
    return Debug.get();
  File.reset(openImage(Copy));
  forEachSection(File.get(), [this](Elf_Scn *Section, const GElf_Shdr &Header,
                                    std::string_view Name) {
    if (Name == ".rel.debug_line" || Name == ".rela.debug_line")
      relocate(File.get(), Section, Header);
  });
  Debug.reset(dwarf_begin_elf(File.get(), DWARF_C_READ, nullptr));
  Types.emplace(Index.emplace(Debug.get()));
  return Debug.get();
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

std::vector<Declaration> Cubin::parametersOf(std::string_view Kernel) {
  Dwarf_Die Root;
  for (Dwarf_CU *Unit = nullptr;
       dwarf_get_units(debugInfo(), Unit, &Unit, nullptr, nullptr, &Root,
                       nullptr) == 0;)
    if (const auto Function = findFunction(Root, Kernel, 0))
      return Types->parametersOf(*Function);
  return {};
}

} // namespace ompxray
