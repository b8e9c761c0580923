// Tells which compiler a command runs, and finds the plugin for it.
#pragma once

#include "tools/Command.h"

namespace ompxray {

struct Compiler {
  enum class Family : std::uint8_t { Clang, Flang, Gcc };

  /// The words that run it, with any launchers in front.
  Words Command;
  std::string Name;
  Family Is = Family::Clang;
  /// For a GCC: whether it is g++, whatever wrapper leads there.
  bool IsGxx = false;
  std::filesystem::path Plugin;

  /// The last line that it prints for Flag, after any warnings of a wrapper.
  std::string ask(const char *Flag) const;
};

/// Takes the words of the compiler from the front of Command. If this
/// installation cannot serve it, says how to get one that can, and exits.
Compiler takeCompiler(Words &Command, const std::filesystem::path &Libraries);

} // namespace ompxray
