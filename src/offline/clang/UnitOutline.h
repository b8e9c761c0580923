// The outlines of all functions in a unit that edits can be about.
#pragma once

#include "Expressions.h"

#include <clang/Lex/Preprocessor.h>

namespace ompxray::outline {

/// What the syntax tree does not show.
struct PreprocessorFacts {
  /// Of each #if, #ifdef and #ifndef.
  std::vector<SourceLocation> Conditions;
  llvm::DenseSet<const IdentifierInfo *> ExpandedMacros;
};

class PreprocessorListener final : public PPCallbacks {
public:
  explicit PreprocessorListener(PreprocessorFacts &Into) : Into(Into) {}

  void Endif(SourceLocation, SourceLocation If) override {
    Into.Conditions.push_back(If);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    Into.ExpandedMacros.insert(Name.getIdentifierInfo());
  }

private:
  PreprocessorFacts &Into;
};

/// All of a UnitOutline that the syntax tree gives.
json::Object outlineOfUnit(const ASTContext &AST, const Preprocessor &Macros,
                           const PreprocessorFacts &Preprocessed);

} // namespace ompxray::outline
