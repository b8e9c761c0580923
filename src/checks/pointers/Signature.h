// Joins a launch's arguments with their declarations in the debug information.
#pragma once

#include "model/Launch.h"
#include "symbols/Symbols.h"

namespace ompxray {

/// What the arguments have in common in every launch from one site.
class Signature {
public:
  /// Parameters are those of Sample's kernel, as debug information has them.
  Signature(Symbols &Program, const Launch &Sample,
            std::vector<Declaration> Parameters);
  Signature(const Signature &) = delete;

  /// Sets each argument's declaration, and settles the routes that only a type
  /// can. The signature must outlive L and its copies.
  void applyTo(Launch &L) const;

  /// Some object among the arguments has no type.
  bool hasUntypedObjects() const { return Untyped; }

private:
  struct Entry {
    const Declaration *Declared = nullptr;
    std::optional<Route> PassedAs;
    bool MayLeadToPointers = true;
  };

  std::vector<Declaration> Parameters;
  bool HasTripCount;
  std::deque<Declaration> Variables;
  std::vector<Entry> ByOrdinal;
  bool Untyped = false;
};

} // namespace ompxray
