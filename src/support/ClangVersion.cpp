#include "support/ClangVersion.h"

#include "support/Text.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

namespace ompxray {

std::optional<ClangVersion> ClangVersion::findIn(std::string_view Text) {
  for (const std::string_view Line : split(Text, '\n'))
    for (const std::string_view Name :
         {"clang version ", "flang version ", "flang-new version "}) {
      const std::size_t At = Line.find(Name);
      if (At == std::string_view::npos)
        continue;
      ClangVersion Found{.Line = std::string(Line),
                         .Vendor = std::string(Line.substr(0, At)),
                         .Build = std::string(Line.substr(At + Name.size())),
                         .IsFlang = Name.starts_with("flang")};
      if (std::sscanf(Found.Build.c_str(), "%4d.%4d", &Found.Major,
                      &Found.Minor) == 2)
        return Found;
    }
  return std::nullopt;
}

bool ClangVersion::isRelease() const {
  constexpr std::array Forks{"AMD", "Apple", "Cray", "IBM", "Intel"};
  return Minor != 0 && std::ranges::none_of(Forks, [this](const char *Name) {
           return Vendor.starts_with(Name);
         });
}

bool ClangVersion::loadsPluginsOf(const ClangVersion &Other) const {
  if (isRelease() != Other.isRelease())
    return false;
  return isRelease() ? Major == Other.Major : Build == Other.Build;
}

std::vector<LlvmParts> llvmPartsIn(const std::filesystem::path &Folder) {
  std::vector<LlvmParts> All;
  std::error_code Missing;
  for (const auto &Entry :
       std::filesystem::directory_iterator(Folder, Missing)) {
    std::string Line;
    std::getline(std::ifstream(Entry.path() / "version"), Line);
    if (const auto Version = ClangVersion::findIn(Line))
      All.push_back({Entry, *Version});
  }
  std::ranges::sort(All, {}, &LlvmParts::Folder);
  return All;
}

} // namespace ompxray
