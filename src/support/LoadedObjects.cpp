#include "support/LoadedObjects.h"

#include <cstring>
#include <filesystem>
#include <link.h>
#include <span>

namespace ompxray {
namespace {

/// Calls Visit for each object until it returns true.
template <class Visitor> void forEachObject(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Object, std::size_t, void *Data) {
        return (*static_cast<Visitor *>(Data))(*Object) ? 1 : 0;
      },
      &Visit);
}

} // namespace

std::optional<LoadedSegment> findLoadedSegment(Address Inside) {
  std::optional<LoadedSegment> Found;
  forEachObject([&](const dl_phdr_info &Object) {
    for (const auto &Header : std::span(Object.dlpi_phdr, Object.dlpi_phnum)) {
      const AddressRange Range{Object.dlpi_addr + Header.p_vaddr,
                               Header.p_memsz};
      if (Header.p_type == PT_LOAD && Range.contains(Inside))
        Found = {*Object.dlpi_name ? Object.dlpi_name : "/proc/self/exe",
                 Object.dlpi_addr, Range, (Header.p_flags & PF_X) != 0};
    }
    return Found.has_value();
  });
  return Found;
}

std::vector<std::string> loadedLibraries() {
  std::vector<std::string> Paths;
  forEachObject([&](const dl_phdr_info &Object) {
    if (*Object.dlpi_name)
      Paths.emplace_back(Object.dlpi_name);
    return false;
  });
  return Paths;
}

// The program headers stand for the whole file.
std::optional<LoadedSegment>
codeOfNewestCopyOf(std::span<const std::byte> File) {
  std::optional<LoadedSegment> Code;
  forEachObject([&](const dl_phdr_info &Object) {
    const std::span Headers(Object.dlpi_phdr, Object.dlpi_phnum);
    if (File.size() < sizeof(Elf64_Ehdr) + Headers.size_bytes() ||
        std::memcmp(&File[sizeof(Elf64_Ehdr)], Headers.data(),
                    Headers.size_bytes()) != 0)
      return false;
    for (const auto &Header : Headers)
      if (Header.p_type == PT_LOAD && (Header.p_flags & PF_X))
        Code = {Object.dlpi_name,
                Object.dlpi_addr,
                {Object.dlpi_addr + Header.p_vaddr, Header.p_memsz},
                true};
    return false;
  });
  return Code;
}

bool isLibraryLoaded(std::string_view Prefix) {
  bool Found = false;
  forEachObject([&](const dl_phdr_info &Object) {
    const std::string_view Path = Object.dlpi_name;
    return Found = Path.substr(Path.rfind('/') + 1).starts_with(Prefix);
  });
  return Found;
}

std::string ownObjectPath() {
  const auto Own = findLoadedSegment(reinterpret_cast<Address>(&ownObjectPath));
  return Own ? Own->Path : "";
}

std::string fileBesideLibrary(const char *RelativePath) {
  std::error_code Ignored;
  return std::filesystem::weakly_canonical(ownObjectPath(), Ignored)
             .parent_path() /
         RelativePath;
}

bool isInSystemLibrary(Address Code) {
  const auto Segment = findLoadedSegment(Code);
  const std::string File =
      Segment ? std::filesystem::path(Segment->Path).filename() : "";
  return File.starts_with("libc.so") || File.starts_with("libomp");
}

} // namespace ompxray
