// Makes the JSON of terms, which offline/outline/Term.h describes.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

using Term = json::Value;
using TermList = std::vector<Term>;

inline Term term(StringRef Kind, TermList Operands = {}, StringRef Name = "",
                 std::int64_t Number = 0) {
  json::Array All;
  for (Term &Operand : Operands)
    All.push_back(std::move(Operand));
  return json::Array{Kind.str(), json::fixUTF8(Name), Number, std::move(All)};
}

/// A braced list of one json::Value would make an array of it.
template <class... Terms> TermList operands(Terms &&...Given) {
  TermList All;
  (All.push_back(std::forward<Terms>(Given)), ...);
  return All;
}

inline Term unknown() { return term("Unknown"); }

inline Term number(std::int64_t Value) {
  return term("Constant", {}, std::to_string(Value), Value);
}

inline Term product(Term Left, Term Right) {
  return term("Operation", operands(std::move(Left), std::move(Right)), "*");
}

inline Term shifted(Term Pointer, Term Bytes) {
  return term("Shift", operands(std::move(Pointer), std::move(Bytes)));
}

inline Term loaded(Term Address, std::int64_t Size = 0) {
  return term("Load", operands(std::move(Address)), "", Size);
}

inline Term stored(Term Address, Term Value, std::int64_t Size = 0) {
  return term("Store", operands(std::move(Address), std::move(Value)), "",
              Size);
}

template <class... Terms> Term sequence(Terms &&...Steps) {
  return term("Sequence", operands(std::forward<Terms>(Steps)...));
}

/// Bit N of Written is set if it may write through argument N.
template <class... Terms>
Term routine(StringRef Name, std::int64_t Written, Terms &&...Arguments) {
  return term("Routine", operands(std::forward<Terms>(Arguments)...), Name,
              Written);
}

} // namespace ompxray::outline
