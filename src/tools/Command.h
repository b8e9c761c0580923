// How each of the commands fails, and how it becomes another program.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ompxray {

using Words = std::vector<std::string>;

/// As in the shell.
inline constexpr int BadUsage = 2, CannotExecute = 126, NotFound = 127;

[[noreturn]] void fail(int Status, std::string_view Message);
[[noreturn]] void failToRun(const std::string &Program, int Error);

/// The lib beside the bin that this command is in.
std::filesystem::path libraryFolder();

[[noreturn]] void become(Words Command);

/// Each command defines it. It may throw.
int runCommand(int Count, char **Arguments);

} // namespace ompxray
