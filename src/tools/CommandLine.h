// Reads the settings of a command from OMPXRAY_OPTIONS and its arguments.
#pragma once

#include "options/Options.h"
#include "report/Suppressions.h"
#include "tools/Command.h"

namespace ompxray {

struct ValueFlag {
  const char *Name;
  const char *Help;
  std::string *Into;
  /// Such as "-p"; may be null.
  const char *ShortName = nullptr;
  const char *Values = "PATH";
  /// In place of Into, for a flag that can be given several times.
  std::vector<std::string> *Each = nullptr;
};

struct Switch {
  const char *Name;
  const char *Help;
  bool *Into;
};

struct Syntax {
  const char *Name;
  const char *Description;
  /// As the usage line has them; null if it takes none.
  const char *Operands = nullptr;
  /// The operands are another program's command line, and so end our own
  /// options.
  bool RunsOperands = false;
  /// The rows of the option table that the command has; empty for all.
  std::vector<std::string_view> Only;
  std::vector<ValueFlag> OwnFlags;
  std::vector<Switch> Switches;
  /// Where the command's defaults differ, as a list of options.
  const char *Defaults = "";
};

struct CommandLine {
  Options Chosen;
  Suppressions Ignored;
  /// Never empty, if the command takes any.
  Words Operands;
};

/// Exits for --help, --version and bad usage.
CommandLine parseCommandLine(int Count, char **Arguments, const Syntax &Of);

} // namespace ompxray
