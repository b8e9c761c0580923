#include "verdict/Executable.h"

#include "support/Text.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <elf.h>
#include <filesystem>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>

namespace ompxray {
namespace {

using namespace std::string_view_literals;

/// Padded with zeros where the file ends.
std::string bytesAt(std::ifstream &File, std::uint64_t Offset,
                    std::uint64_t Size) {
  constexpr std::uint64_t Longest = 4096;
  std::string Bytes(std::min(Size, Longest), '\0');
  File.clear();
  File.seekg(static_cast<std::streamoff>(Offset))
      .read(Bytes.data(), std::ssize(Bytes));
  return Bytes;
}

template <class Header> Header headerAt(std::ifstream &File, std::uint64_t At) {
  Header Read;
  std::memcpy(&Read, bytesAt(File, At, sizeof Read).data(), sizeof Read);
  return Read;
}

bool isOrdinaryGlibcProgram(std::ifstream &File) {
  const auto Elf = headerAt<Elf64_Ehdr>(File, 0);
  if (Elf.e_ident[EI_CLASS] != ELFCLASS64)
    return false;
  bool HasGlibcLoader = false, HasGoNote = false;
  for (std::uint64_t Index = 0; Index < Elf.e_phnum; ++Index) {
    const auto Segment =
        headerAt<Elf64_Phdr>(File, Elf.e_phoff + Index * Elf.e_phentsize);
    const auto Holds = [&](std::string_view Text) {
      return bytesAt(File, Segment.p_offset, Segment.p_filesz).find(Text) !=
             std::string::npos;
    };
    HasGlibcLoader |= Segment.p_type == PT_INTERP && Holds("/ld-linux");
    HasGoNote |= Segment.p_type == PT_NOTE && Holds("Go\0\0"sv);
  }
  return HasGlibcLoader && !HasGoNote;
}

} // namespace

std::string findExecutable(const std::string &Name) {
  const char *Folders =
      Name.find('/') == std::string::npos ? std::getenv("PATH") : "";
  int Error = ENOENT;
  for (const std::string_view Folder :
       split(Folders ? Folders : "/bin:/usr/bin", ':')) {
    const auto Candidate = std::filesystem::path(Folder) / Name;
    std::error_code Missing;
    if (is_regular_file(Candidate, Missing) &&
        access(Candidate.c_str(), X_OK) == 0)
      return Candidate;
    Error = exists(Candidate, Missing) ? EACCES : Error;
  }
  errno = Error;
  return {};
}

bool endsThroughGlibc(const std::string &Path) {
  // The kernel's limits for scripts.
  constexpr int MostInterpreters = 5, LongestLine = 256;
  std::string Current = Path;
  for (int Depth = 0; Depth < MostInterpreters; ++Depth) {
    struct stat Status{};
    if (stat(Current.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode))
      break;
    std::ifstream File(Current, std::ios::binary);
    const std::string Start = bytesAt(File, 0, LongestLine);
    if (!File.is_open() || Start.starts_with(ELFMAG))
      return !(Status.st_mode & (S_ISUID | S_ISGID)) &&
             isOrdinaryGlibcProgram(File);
    if (!Start.starts_with("#!"))
      break;
    const std::size_t Begin =
        std::min(Start.find_first_not_of(" \t", 2), Start.size());
    Current =
        Start.substr(Begin, Start.find_first_of(" \t\n\0"sv, Begin) - Begin);
  }
  // Either exec fails, or the shell runs the file.
  return true;
}

} // namespace ompxray
