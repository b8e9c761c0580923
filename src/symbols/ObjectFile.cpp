#include "symbols/ObjectFile.h"
#include "symbols/ElfImage.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <gelf.h>
#include <span>
#include <unistd.h>
#include <utility>
#include <vector>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

/// Maps the file and gives Use the result while the descriptor is open, which
/// libdw needs to find split DWARF. We keep no descriptor of the program's.
template <class User> Elf *mapElf(const fs::path &Path, User Use) {
  elf_version(EV_CURRENT);
  const int Descriptor = open(Path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (Descriptor < 0)
    return nullptr;
  Elf *File = elf_begin(Descriptor, ELF_C_READ_MMAP, nullptr);
  if (File) {
    Use(File);
    elf_cntl(File, ELF_C_FDDONE);
  }
  close(Descriptor);
  return File;
}

std::string buildIdOf(Elf *File) {
  const void *Bytes = nullptr;
  const ssize_t Size = dwelf_elf_gnu_build_id(File, &Bytes);
  if (Size < 2)
    return {};
  return fmt::format(
      "{:02x}",
      fmt::join(std::span(static_cast<const unsigned char *>(Bytes), Size),
                ""));
}

/// Where gdb looks for debug information, less the network.
std::vector<fs::path> debugFileCandidates(const fs::path &Path, Elf *Binary) {
  const fs::path System = "/usr/lib/debug";
  std::vector<fs::path> Candidates{Path};
  if (const std::string Id = buildIdOf(Binary); !Id.empty())
    Candidates.push_back(System / ".build-id" / Id.substr(0, 2) /
                         (Id.substr(2) + ".debug"));
  GElf_Word Checksum = 0;
  if (const char *Link = dwelf_elf_gnu_debuglink(Binary, &Checksum)) {
    std::error_code Ignored;
    const fs::path Folder = canonical(Path, Ignored).parent_path();
    Candidates.insert(Candidates.end(),
                      {Folder / Link, Folder / ".debug" / Link,
                       System / Folder.relative_path() / Link});
  }
  return Candidates;
}

void forEachRangeOf(Dwarf_Die Die, auto Visit) {
  Dwarf_Addr Base = 0, Begin = 0, End = 0;
  for (ptrdiff_t Next = 0;
       (Next = dwarf_ranges(&Die, Next, &Base, &Begin, &End)) > 0;)
    if (Begin > 1 &&
        End > Begin) // Code that the linker dropped starts at 0 or 1.
      Visit(Begin, End);
}

} // namespace

ObjectFile::ObjectFile(const fs::path &Path)
    : Path(Path), Binary(mapElf(Path, [](Elf *) {}), elf_end) {}

bool ObjectFile::openDebugInfo(const fs::path &Candidate) {
  DebugFile.reset(mapElf(Candidate, [this](Elf *File) {
    if (buildIdOf(File) == buildIdOf(Binary.get()))
      Debug.reset(dwarf_begin_elf(File, DWARF_C_READ, nullptr));
  }));
  Dwarf_CU *First = nullptr;
  if (Debug && dwarf_get_units(Debug.get(), nullptr, &First, nullptr, nullptr,
                               nullptr, nullptr) == 0)
    return true;
  Debug.reset();
  DebugFile.reset();
  return false;
}

std::string_view ObjectFile::sectionNamed(std::string_view Wanted) const {
  std::string_view Bytes;
  forEachSectionOf(Binary.get(), [&](Elf_Scn *Section, const GElf_Shdr &,
                                     std::string_view Name) {
    if (const Elf_Data *Data =
            Name == Wanted ? elf_getdata(Section, nullptr) : nullptr;
        Data && Data->d_buf)
      Bytes = {static_cast<const char *>(Data->d_buf), Data->d_size};
  });
  return Bytes;
}

Dwarf *ObjectFile::debugInfo() {
  if (!std::exchange(SearchedDebugInfo, true) && Binary)
    for (const fs::path &Candidate : debugFileCandidates(Path, Binary.get()))
      if (openDebugInfo(Candidate))
        break;
  return Debug.get();
}

void ObjectFile::indexSymbols() {
  if (Symbols)
    return;
  Symbols.emplace();
  Elf *From = debugInfo() ? DebugFile.get() : Binary.get();
  for (Elf_Scn *Section = elf_nextscn(From, nullptr); Section;
       Section = elf_nextscn(From, Section)) {
    GElf_Shdr Header;
    if (!gelf_getshdr(Section, &Header) ||
        (Header.sh_type != SHT_SYMTAB && Header.sh_type != SHT_DYNSYM))
      continue;
    Elf_Data *Data = elf_getdata(Section, nullptr);
    GElf_Sym Entry;
    for (int Index = 0; gelf_getsym(Data, Index, &Entry); ++Index) {
      const int Type = GELF_ST_TYPE(Entry.st_info);
      const char *Name = elf_strptr(From, Header.sh_link, Entry.st_name);
      if (!Name || !Entry.st_size || Entry.st_shndx == SHN_UNDEF ||
          (Type != STT_FUNC && Type != STT_OBJECT))
        continue;
      Span &Known = (*Symbols)[Entry.st_value];
      if (Entry.st_size > Known.Size)
        Known = {Entry.st_size, Name};
    }
  }
}

std::optional<Symbol> ObjectFile::symbolAt(Address Inside) {
  indexSymbols();
  auto Found = Symbols->upper_bound(Inside);
  if (Found == Symbols->begin())
    return std::nullopt;
  --Found;
  const AddressRange Range{Found->first, Found->second.Size};
  if (!Range.contains(Inside))
    return std::nullopt;
  return Symbol{Found->second.Name, Range};
}

std::optional<Symbol> ObjectFile::symbolNamed(std::string_view LinkerName) {
  indexSymbols();
  for (const auto &[Begin, Known] : *Symbols)
    if (Known.Name == LinkerName)
      return Symbol{Known.Name, {Begin, Known.Size}};
  return std::nullopt;
}

// clang emits no .debug_aranges, which libdw's own search relies on.
void ObjectFile::indexUnits() {
  Dwarf_CU *Current = nullptr;
  Dwarf_Die Root;
  while (dwarf_get_units(Debug.get(), Current, &Current, nullptr, nullptr,
                         &Root, nullptr) == 0) {
    forEachRangeOf(Root, [&](Address Begin, Address End) {
      Units->try_emplace(Begin, UnitSpan{End, Current});
    });
  }
}

std::optional<ObjectFile::Unit> ObjectFile::unitAt(Address Code) {
  if (!debugInfo())
    return std::nullopt;
  if (!Units) {
    Units.emplace();
    indexUnits();
  }
  auto Found = Units->upper_bound(Code);
  if (Found == Units->begin() || Code >= (--Found)->second.End)
    return std::nullopt;
  Unit Result{};
  std::uint8_t Type = 0;
  if (dwarf_cu_info(Found->second.Unit, nullptr, &Type, &Result.Skeleton,
                    &Result.Root, nullptr, nullptr, nullptr) != 0)
    return std::nullopt;
  if (!Result.Root.addr)
    Result.Root = Result.Skeleton;
  return Result;
}

Scopes ObjectFile::scopesAt(Address Code) {
  const auto [Known, IsNew] = KnownScopes.try_emplace(Code);
  const auto Around = IsNew ? unitAt(Code) : std::nullopt;
  if (!Around)
    return Known->second;
  auto &ByBegin = Functions[Around->Root.addr];
  if (ByBegin.empty())
    for (const Dwarf_Die Function : functionsIn(Around->Root))
      forEachRangeOf(Function, [&](Address Begin, Address) {
        ByBegin.try_emplace(Begin, Function);
      });
  if (auto Found = ByBegin.upper_bound(Code);
      Found != ByBegin.begin() && dwarf_haspc(&(--Found)->second, Code) == 1)
    Known->second = scopesIn(Found->second, Code);
  return Known->second;
}

CompileUnit ObjectFile::Unit::describe() const {
  return {std::string(stringOf(Skeleton, DW_AT_comp_dir)),
          std::string(nameOf(Root)),
          std::string(stringOf(Root, DW_AT_producer))};
}

std::vector<CompileUnit> ObjectFile::units() {
  std::vector<CompileUnit> All;
  Dwarf_CU *Next = nullptr;
  std::uint8_t Type = 0;
  for (Unit Own{};
       debugInfo() && dwarf_get_units(debugInfo(), Next, &Next, nullptr, &Type,
                                      &Own.Skeleton, &Own.Root) == 0;) {
    if (Type != DW_UT_skeleton || !Own.Root.addr)
      Own.Root = Own.Skeleton;
    if (Type == DW_UT_compile || Type == DW_UT_skeleton)
      All.push_back(Own.describe());
  }
  return All;
}

} // namespace ompxray
