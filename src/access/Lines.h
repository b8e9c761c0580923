// Walks a range of addresses in the lines and words that state is kept for.
#pragma once

#include "Layout.h"
#include "support/Address.h"

#include <bit>
#include <utility>

namespace ompxray::access {

using layout::LineSize;
using layout::WordSize;

constexpr Address lineOf(Address Inside) { return Inside - Inside % LineSize; }

/// The whole lines around Range.
constexpr AddressRange linesOf(AddressRange Range) {
  return {lineOf(Range.Begin),
          lineOf(Range.end() + LineSize - 1) - lineOf(Range.Begin)};
}

/// Calls Visit(Address Line, std::uint32_t Words) with the words that Range
/// touches in each line.
template <class Visitor> void forEachLine(AddressRange Range, Visitor Visit) {
  for (Address At = Range.Begin, Next = 0; At < Range.end(); At = Next) {
    Next = lineOf(At) + LineSize;
    Visit(lineOf(At), layout::wordsOf(At, std::min(Next, Range.end()) - At));
  }
}

/// Calls Visit(Address Word) for each of Words.
template <class Visitor>
void forEachWord(Address Line, std::uint32_t Words, Visitor Visit) {
  for (; Words; Words &= Words - 1)
    Visit(Line + std::countr_zero(Words) * WordSize);
}

constexpr std::uint32_t bitOf(Address Word) { return layout::wordsOf(Word, 1); }

/// Calls Visit(AddressRange) for parts that are small enough to be buffered.
template <class Visitor> void inPieces(AddressRange Range, Visitor Visit) {
  constexpr Address Piece = 4 << 20;
  for (Address At = Range.Begin; At < Range.end(); At += Piece - At % Piece)
    Visit(AddressRange{At, std::min(Piece - At % Piece, Range.end() - At)});
}

} // namespace ompxray::access
