#include "Configurations.h"

#include <clang/Lex/HeaderSearch.h>

namespace ompxray::outline {
namespace {

/// Another value or type leaves the statements as they are.
bool isOnlyValue(const MacroInfo &Macro) {
  return Macro.isObjectLike() && !Macro.tokens_empty() &&
         llvm::none_of(Macro.tokens(), [](const Token &Word) {
           return Word.isOneOf(tok::identifier, tok::semi, tok::equal);
         });
}

} // namespace

Configurations::Configurations(const Preprocessor &Macros,
                               const PreprocessorFacts &Facts)
    : Files(Macros.getSourceManager()) {
  // The condition that ends last in a guarded file is its guard.
  llvm::DenseSet<FileID> Seen;
  for (const SourceRange &Next : llvm::reverse(Facts.Conditions)) {
    const FileOffset If = Files.getDecomposedLoc(Next.getBegin());
    const auto File = Files.getFileEntryRefForID(If.first);
    const HeaderFileInfo *Header =
        File ? Macros.getHeaderSearchInfo().getExistingFileInfo(*File)
             : nullptr;
    const bool IsGuard = Seen.insert(If.first).second && Header &&
                         Header->LazyControllingMacro.isValid();
    if (IsGuard || Files.isInSystemHeader(Next.getBegin()))
      continue;
    Conditions[If] = Files.getFileOffset(Next.getEnd());
    Variations.insert(If);
  }
  for (const auto &[At, Macro] : Facts.Expansions)
    if (Macro && !isOnlyValue(*Macro) &&
        isConditional(Macro->getDefinitionLoc()))
      Variations.insert(Files.getDecomposedExpansionLoc(At));
}

bool Configurations::varyWithin(const Stmt &Body) const {
  const auto First = Variations.upper_bound(
      Files.getDecomposedExpansionLoc(Body.getBeginLoc()));
  return First != Variations.end() &&
         *First < Files.getDecomposedExpansionLoc(Body.getEndLoc());
}

bool Configurations::isConditional(SourceLocation At) const {
  const FileOffset Own = Files.getDecomposedExpansionLoc(At);
  return std::any_of(Conditions.lower_bound({Own.first, 0}),
                     Conditions.lower_bound(Own),
                     [&Own](const auto &If) { return Own.second < If.second; });
}

} // namespace ompxray::outline
