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

  /// Adds the continuation lines that Fortran needs after all edits.
  void wrapLines();
  std::string newText() const;
  /// Unified, for `git apply` or `patch -p1` in the working folder.
  std::string diff() const;
};

inline constexpr const char *NoEditIsKnown =
    "no edit of a directive is known to mend it";

struct Patch {
  struct Verdict {
    const Diagnostic &Found;
    /// Empty if its edits are in the patch.
    std::string Refusal;
    std::vector<Edit> Edits;
  };

  /// Gives the edits their canonical files, and reads those. Returns why they
  /// cannot be applied, or "".
  std::string admit(std::vector<Edit> &Edits);
  /// They must have been admitted, and must not conflict with others.
  void add(std::span<const Edit> Edits);
  void refuseAll(const std::string &Reason);

  std::map<std::string, PatchedFile> Files;
  /// One for each finding, in their order.
  std::vector<Verdict> Verdicts;
};

/// Of the findings' exact edits, after which their files can still be parsed.
Patch patchFor(std::span<const MergedFinding *const> Findings,
               ProgramSources &Sources);

} // namespace ompxray
