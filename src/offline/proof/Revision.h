// The sources after any number of edits, in terms of their first lines.
#pragma once

#include "offline/merge/Patch.h"

namespace ompxray {

class Revision {
public:
  /// Each file of the patch is as this revision has it, or is not in it yet.
  void apply(const Patch &Edits);

  /// Of the edited files, by their canonical paths.
  std::map<std::string, std::string> texts() const;
  /// From the first text of each file to the present one.
  std::vector<PatchedFile> changes() const;
  /// The first file's line that a line stems from, or was put in front of.
  unsigned originalLine(const std::string &Path, unsigned Line) const;

private:
  struct EditedFile {
    std::shared_ptr<const SourceFile> Original;
    /// What stands in place of each of its lines.
    std::vector<std::string> Pieces;
  };

  std::map<std::string, EditedFile> Files;
};

} // namespace ompxray
