// Whether an expression of the user's means the same in another place.
#pragma once

#include "offline/analysis/SourcePoint.h"

namespace ompxray {

struct Spelling {
  std::string Text;
  /// It is right for every input and caller. Otherwise it is only likely.
  bool IsSure = false;
};

/// A list item means the same memory, whatever that holds by then.
enum class Meaning : bool { Value, Item };

/// Text, which holds at From, as it must be written to mean that at To. From
/// may be in a function that calls To's, whose parameters then take the place
/// of its arguments. Empty if a name is out of scope, or is assigned in
/// between.
std::optional<Spelling> spellAt(const std::string &Text,
                                const SourcePoint &From, const SourcePoint &To,
                                Meaning Of = Meaning::Value);

/// The same from just one call of To's function.
std::optional<Spelling> spellInCallee(const std::string &Text, const Call &Made,
                                      const SourcePoint &Caller,
                                      const SourcePoint &To,
                                      Meaning Of = Meaning::Value);

/// The position of the parameter that Name is, if it still has its argument's
/// value.
std::optional<std::size_t> parameterAt(const SourcePoint &Where,
                                       std::string_view Name);

/// Whether the compiler may know the name that Path starts with.
bool isVisible(std::string_view Path, const SourcePoint &Where);

/// Of the variable or member itself; empty for a constant.
std::string storageAt(std::string_view Path, const SourcePoint &Where);
/// Of the elements of an array, or of those that a pointer leads to.
std::string elementsAt(std::string_view Path, const SourcePoint &Where);

} // namespace ompxray
