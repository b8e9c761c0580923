// Tells the program's stderr from a data file that has come to have its number.
//
// We keep no descriptor of our own for it: the program could close or replace
// that too, and a pipe's reader would wait for it after the program has closed
// its stderr.
#pragma once

#include <array>
#include <cstdint>
#include <sys/stat.h>

namespace ompxray {

/// Tells open files apart, and is never 0.
std::uint64_t identityOf(const struct stat &File);

/// Whether descriptor 2 is the stderr that the process started with, or the one
/// that the program has put in its place on purpose.
bool hasStderr();

/// For the environment of a program that this process becomes, which would take
/// a data file for its stderr. The text is empty if descriptor 2 is none.
std::array<char, 48> dataFileVariable();

/// Call it after such a dup2() or freopen(). Safe in a signal handler.
void noteStderrRedirected();

} // namespace ompxray
