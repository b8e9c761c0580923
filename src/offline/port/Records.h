// Reads the files that record=PATH writes.
#pragma once

#include "source/Place.h"

#include <istream>
#include <set>

namespace ompxray::port {

/// What the planner takes from the records of one or more processes.
struct Records {
  /// Throws std::runtime_error for a version that it does not know. Lines that
  /// a crash has cut off are left out.
  void read(std::istream &Lines);
  /// Of the program, and of its libraries that were built in the working
  /// folder. Throws std::runtime_error unless there is one program, with units.
  std::set<CompileUnit> units() const;

  std::set<std::string> Programs, Libraries;
  /// The file names and lines of the directives that have mapped or copied.
  std::set<std::pair<std::string, unsigned>> Directives;
  /// Processes that have started, less those that have recorded all.
  int Unfinished = 0;
};

} // namespace ompxray::port
