// Reads the settings of a command from OMPXRAY_OPTIONS and its arguments.
#pragma once

#include "options/Options.h"
#include "report/Suppressions.h"
#include "tools/Command.h"

namespace ompxray {

struct PathFlag {
  const char *Name;
  const char *Help;
  std::string *Into;
  /// Such as "-p"; may be null.
  const char *ShortName = nullptr;
};

struct Switch {
  const char *Name;
  const char *Help;
  bool *Into;
};

struct Syntax {
  const char *Name;
  const char *Description;
  /// As the usage line has them.
  const char *Operands;
  /// The operands are another program's command line, and so end our own
  /// options.
  bool RunsOperands = false;
  /// The rows of the option table that the command has; empty for all.
  std::vector<std::string_view> Only;
  std::vector<PathFlag> OwnFlags;
  std::vector<Switch> Switches;
};

struct CommandLine {
  Options Chosen;
  Suppressions Ignored;
  /// Never empty.
  Words Operands;
};

/// Exits for --help, --version and bad usage.
CommandLine parseCommandLine(int Count, char **Arguments, const Syntax &Of);

} // namespace ompxray
