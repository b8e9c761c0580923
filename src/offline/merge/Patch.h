// Chooses the edits of a merged report that can be applied, and applies them in
// memory. A report is untrusted input.
#pragma once

#include "offline/merge/MergedReport.h"

#include <set>

namespace ompxray {

struct PatchedFile {
  /// The file's path is canonical.
  SourceFile Old;
  /// All edits are to Old, and none conflict.
  std::set<Edit> Edits;

  std::string newText() const;
  /// Unified, for `git apply` or `patch -p1` in the working folder.
  std::string diff() const;
};

struct Patch {
  struct Verdict {
    const Diagnostic &Found;
    /// Empty if its edits are in the patch.
    std::string Refusal;
  };

  std::map<std::string, PatchedFile> Files;
  /// One for each finding, in their order.
  std::vector<Verdict> Verdicts;
};

Patch patchFor(std::span<const MergedFinding *const> Findings);

} // namespace ompxray
