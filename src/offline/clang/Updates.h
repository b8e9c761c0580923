// Recognizes a statement that only folds a value into a variable or an element.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

struct Update {
  /// Null if the statement is no update.
  const Expr *Target = nullptr;
  /// The reduction identifier, or empty.
  StringRef Operator;
  /// How often the form of the statement names the target.
  unsigned Mentions = 0;
  /// Statement::Atomic.
  StringRef Atomic;
};

Update updateIn(const Spelling &Source, const Stmt &Step);

} // namespace ompxray::outline
