// The outlines of all functions in a unit that edits can be about.
#pragma once

#include "Configurations.h"

namespace ompxray::outline {

/// All of a UnitOutline that the syntax tree gives.
json::Object outlineOfUnit(const ASTContext &AST, const Preprocessor &Macros,
                           const PreprocessorFacts &Preprocessed,
                           bool WantsTerms);

} // namespace ompxray::outline
