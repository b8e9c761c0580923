#include "source/Place.h"

#include "source/Suffixes.h"

#include <filesystem>
#include <fmt/format.h>

namespace ompxray {

std::string phraseOf(const Place &Where) {
  if (!Where.File.empty())
    return Where.Line ? fmt::format("at {}:{}", Where.File, Where.Line)
                      : "in " + Where.File;
  if (Where.Function.empty())
    return "at an unknown place";
  return Where.Line
             ? fmt::format("at line {} of {}", Where.Line, Where.Function)
             : "in " + Where.Function;
}

std::string phraseWithFunction(const Place &Where) {
  return phraseOf(Where) + (Where.File.empty() || Where.Function.empty()
                                ? ""
                                : " in " + Where.Function);
}

// The standard library's headers have no suffix.
bool isInHeader(const Place &Where) {
  return Where.File.find('.') == std::string::npos ||
         kindOfFile(Where.File) == FileKind::Header;
}

bool isInStandardLibrary(const Place &Where) {
  return Where.Function.starts_with("std::") ||
         Where.Function.starts_with("__gnu_cxx::") ||
         Where.File.find("/include/c++/") != std::string::npos;
}

std::string withinWorkingFolder(const std::string &File) {
  std::error_code Removed;
  const std::string Folder = std::filesystem::current_path(Removed) / "";
  return File.starts_with(Folder) ? File.substr(Folder.size()) : File;
}

} // namespace ompxray
