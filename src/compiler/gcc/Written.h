// A directive as its source has it. GCC keeps the bounds of a section only as a
// start and a size in bytes.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

class WrittenDirective {
public:
  /// Where may be on any of its lines.
  explicit WrittenDirective(expanded_location Where);

  /// False if a macro makes it, or the file cannot be read.
  bool isKnown() const { return IsKnown; }
  int firstLine() const { return FirstLine; }

  /// The list item with this path (Paths.h); its bare name if there are several
  /// that differ, and empty if there is none.
  std::string itemAt(const std::string &Path) const;

private:
  void readClauses(const std::string &Text);

  bool IsKnown = false;
  int FirstLine;
  std::multimap<std::string, std::string> ByPath;
};

} // namespace ompxray::plugin
