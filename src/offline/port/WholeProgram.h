// All units of a program with their terms, and the files that they are in.
#pragma once

#include "offline/analysis/SourcePoint.h"
#include "offline/outline/ClangOutline.h"

#include <deque>

namespace ompxray::port {

class WholeProgram {
public:
  /// Leaves out units whose sources are not here. Throws std::runtime_error if
  /// one that is here cannot be parsed.
  WholeProgram(ClangTools Tools, const std::set<CompileUnit> &Compiled);

  /// Null if the file cannot be edited.
  std::shared_ptr<const OutlinedFile> fileOf(const FunctionOutline &In) const;
  /// Whether its compiler has been told to heed directives.
  bool heedsDirectives(const UnitOutline &Unit) const {
    return Heeding.contains(&Unit);
  }

  std::vector<const UnitOutline *> Units;
  /// Those that can be edited, by their paths.
  std::map<std::string, std::shared_ptr<const OutlinedFile>> Files;

private:
  void add(UnitOutline Parsed, const CompileUnit &Compiled);
  void open(const std::string &Path);

  std::deque<UnitOutline> Outlines;
  std::set<const UnitOutline *> Heeding;
  std::set<std::string> Opened;
  bool IsOpenAcc = false;
};

} // namespace ompxray::port
