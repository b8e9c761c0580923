// Terms for calls of the system's functions. Iterators and smart pointers count
// as pointers, and a vector as a struct of a pointer and a size.
#pragma once

#include "Terms.h"

namespace ompxray::outline {

bool isPointerLike(QualType Of);

/// The object of a member function is the first of Given.
Term callOfSystem(TermWriter &Terms, const CallExpr &Call,
                  const FunctionDecl &Callee, ArrayRef<const Expr *> Given);
Term constructionBySystem(TermWriter &Terms, const Term &Address,
                          const CXXConstructExpr &Made);
/// For the construction of what is like a pointer.
Term pointerMadeBy(TermWriter &Terms, const CXXConstructExpr &Made);

} // namespace ompxray::outline
