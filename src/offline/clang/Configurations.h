// Which code can be another in a build with other macros.
#pragma once

#include "Expressions.h"

#include <clang/Lex/Preprocessor.h>
#include <map>
#include <set>

namespace ompxray::outline {

/// What the syntax tree does not show.
struct PreprocessorFacts {
  /// From each #if, #ifdef and #ifndef to its #endif.
  std::vector<SourceRange> Conditions;
  /// Where a file uses a macro, also by way of another.
  std::vector<std::pair<SourceLocation, const MacroInfo *>> Expansions;
  llvm::DenseSet<const IdentifierInfo *> ExpandedMacros;
};

class PreprocessorListener final : public PPCallbacks {
public:
  explicit PreprocessorListener(PreprocessorFacts &Into) : Into(Into) {}

  void Endif(SourceLocation End, SourceLocation If) override {
    Into.Conditions.emplace_back(If, End);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *) override {
    Into.ExpandedMacros.insert(Name.getIdentifierInfo());
    Into.Expansions.emplace_back(Name.getLocation(), Definition.getMacroInfo());
  }

private:
  PreprocessorFacts &Into;
};

class Configurations {
public:
  Configurations(const Preprocessor &Macros, const PreprocessorFacts &Facts);

  /// Whether it has an #if, or uses a macro that an #if defines.
  bool varyWithin(const Stmt &Body) const;
  /// Whether it lies in an #if, other than an include guard.
  bool isConditional(SourceLocation At) const;

private:
  using FileOffset = std::pair<FileID, unsigned>;

  const SourceManager &Files;
  /// Outside system headers, with the offset of the #endif.
  std::map<FileOffset, unsigned> Conditions;
  std::set<FileOffset> Variations;
};

} // namespace ompxray::outline
