// What can be told about a program before it runs.
#pragma once

#include <string>

namespace ompxray {

/// The file that execvp() would run. Empty if there is none, with the reason in
/// errno.
std::string findExecutable(const std::string &Name);

/// Whether our library, if it is preloaded, will see the program end. It will
/// not in one that is static, privileged, of another C library, or written in
/// Go. A script is judged by its interpreter.
bool endsThroughGlibc(const std::string &Path);

} // namespace ompxray
