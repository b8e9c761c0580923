// Runs another program for what it prints.
#pragma once

#include <string>
#include <vector>

namespace ompxray {

struct ProgramOutput {
  /// The program's standard output and standard error, as they came.
  std::string Text;
  /// The errno for a program that could not be started; else 0.
  int Error = 0;
};

/// Command[0] is searched for in PATH. No shell is involved.
ProgramOutput outputOf(std::vector<std::string> Command);

/// Ends with a null, and points into Command.
std::vector<char *> argumentsOf(std::vector<std::string> &Command);

} // namespace ompxray
