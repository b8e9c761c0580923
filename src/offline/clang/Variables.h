// Where a function's names hold, and where their values change.
#pragma once

#include "Expressions.h"

#include <llvm/ADT/MapVector.h>

namespace ompxray::outline {

struct Variables {
  Variables(const Spelling &Source, const FunctionDecl &Function);

  struct Mention {
    std::string Path;
    const ValueDecl *Root;
    unsigned At;
    /// The variable is assigned, or handed to something that could assign it.
    bool MayChange;
    bool IsInKernel;
  };

  bool changesAfter(const ValueDecl *Root, unsigned At) const;
  /// Where host code next names Path; the greatest number if it never does.
  unsigned nextUseOf(StringRef Path, unsigned After) const;

  /// With the end of each one's scope. Parameters come first.
  llvm::MapVector<const VarDecl *, unsigned> Locals;
  /// In the order of the source.
  std::vector<Mention> Mentions;
};

} // namespace ompxray::outline
