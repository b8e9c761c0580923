#include "model/Site.h"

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

std::string withinWorkingFolder(const std::string &File) {
  std::error_code Removed;
  const std::string Folder = std::filesystem::current_path(Removed) / "";
  return File.starts_with(Folder) ? File.substr(Folder.size()) : File;
}

bool isInHeader(const Place &Where) {
  const std::size_t Dot = Where.File.rfind('.');
  return Dot == std::string::npos || Where.File.substr(Dot) == ".cuh" ||
         (Where.File.substr(Dot).starts_with(".h") &&
          Where.File.substr(Dot) != ".hip");
}

} // namespace ompxray
