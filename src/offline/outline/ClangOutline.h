// Has clang parse a unit of C or C++, in a process of its own: each version of
// clang has one, and a unit that crashes it costs only its own edits.
#pragma once

#include "findings/Remedy.h"
#include "offline/outline/Outline.h"

namespace ompxray {

struct ClangTools {
  /// Has llvmN/ompxray-outline for each version of clang.
  std::filesystem::path Folder;
  /// The path of the compilation database; empty to look for one above each
  /// source file.
  std::string Database;
  /// Outlines have all functions and all instances of templates, with terms.
  bool WantsTerms = false;
};

/// What a run had under From is now under To. Both are empty if nothing has
/// moved.
struct MovedFolder {
  std::string From, To;
};

/// Empty if no outliner is installed whose clang is here. Edited, unless it is
/// null, is parsed in place of the file at its path.
std::optional<UnitOutline> outlineWithClang(const ClangTools &Tools,
                                            const CompileUnit &Unit,
                                            const MovedFolder &Checkout,
                                            const SourceFile *Edited = nullptr);

} // namespace ompxray
