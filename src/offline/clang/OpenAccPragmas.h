// Lets clang outline OpenACC code, of which most versions know little or
// nothing.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace ompxray::outline {

/// From then on, the parser sees none of the source's OpenMP, but an OpenMP
/// directive in place of each OpenACC one: target for a compute construct, task
/// for any other with a statement, and taskwait for the rest. All list items
/// are in depend clauses, which take any. What the words mean is left to
/// offline/outline/OpenAccDirective.h.
void readOpenAccAsOpenMp(clang::Preprocessor &Macros);

} // namespace ompxray::outline
