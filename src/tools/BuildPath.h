// The -p option, which ompxray-report and ompxray-fix share.
#pragma once

#include <filesystem>

namespace ompxray {

inline constexpr const char *BuildPathHelp =
    "The folder with compile_commands.json, for edits to C and C++ that "
    "ompxray-cc has not built";

/// Absolute; empty if Build is. Build is a folder, or the database itself.
inline std::filesystem::path
databasePathOf(const std::filesystem::path &Build) {
  std::error_code Missing;
  if (Build.empty())
    return {};
  return absolute(is_regular_file(Build, Missing) ||
                          Build.extension() == ".json"
                      ? Build
                      : Build / "compile_commands.json");
}

} // namespace ompxray
