// Walks a range of addresses in lines, with a bit for each byte of a line.
#pragma once

#include "Layout.h"
#include "support/Address.h"
#include "support/platform/Vectors.h"

#include <cstddef>

namespace ompxray {

using layout::LineSize;
using layout::WordSize;
static_assert(LineSize == 64, "as support/platform/Vectors.h assumes");

constexpr Address lineOf(Address Inside) { return Inside - Inside % LineSize; }

/// The whole lines around Range.
constexpr AddressRange linesOf(AddressRange Range) {
  return {lineOf(Range.Begin),
          lineOf(Range.end() + LineSize - 1) - lineOf(Range.Begin)};
}

/// A bit for each byte of a line.
using ByteMask = std::uint64_t;

/// The bytes of Range in a line.
constexpr ByteMask bytesOf(AddressRange Range, Address Line) {
  const AddressRange Part = Range.intersection({Line, LineSize});
  return Part.Size
             ? ~ByteMask{0} >> (LineSize - Part.Size) << (Part.Begin - Line)
             : 0;
}

/// All the bytes of Words, which has a bit for each word of a line.
constexpr ByteMask bytesOfWords(std::uint32_t Words) {
  ByteMask Spread = Words & 0xffff;
  if (Spread == 0 || Spread == 0xffff)
    return Spread ? ~ByteMask{0} : 0;
  Spread = (Spread | Spread << 24) & 0x000000ff000000ff;
  Spread = (Spread | Spread << 12) & 0x000f000f000f000f;
  Spread = (Spread | Spread << 6) & 0x0303030303030303;
  return ((Spread | Spread << 3) & 0x1111111111111111) * 0xf;
}

/// The words that have any of Bytes.
constexpr std::uint32_t wordsWith(ByteMask Bytes) {
  if (Bytes == 0 || Bytes == ~ByteMask{0})
    return Bytes & 0xffff;
  Bytes |= Bytes >> 2;
  Bytes = (Bytes | Bytes >> 1) & 0x1111111111111111;
  Bytes = (Bytes | Bytes >> 3) & 0x0303030303030303;
  Bytes = (Bytes | Bytes >> 6) & 0x000f000f000f000f;
  Bytes = (Bytes | Bytes >> 12) & 0x000000ff000000ff;
  return (Bytes | Bytes >> 24) & 0xffff;
}
static_assert(bytesOfWords(0x8102) == 0xf000000f000000f0 &&
              wordsWith(0x1000000c00000080) == 0x8102);

/// Calls Test(Address Line, ByteMask) with the bytes of Range in each line,
/// until it returns true.
template <class Predicate> bool anyLine(AddressRange Range, Predicate Test) {
  for (Address Line = lineOf(Range.Begin); Range.Size && Line < Range.end();
       Line += LineSize)
    if (Test(Line, Range.contains({Line, LineSize}) ? ~ByteMask{0}
                                                    : bytesOf(Range, Line)))
      return true;
  return false;
}

/// As anyLine(), but visits every line.
template <class Visitor> void forEachLine(AddressRange Range, Visitor Visit) {
  anyLine(Range, [&Visit](Address Line, ByteMask Bytes) {
    Visit(Line, Bytes);
    return false;
  });
}

/// Calls Visit(AddressRange) for parts that are small enough to be buffered.
template <class Visitor>
void inPieces(AddressRange Range, Visitor Visit, Address Piece = 1 << 20) {
  for (Address At = Range.Begin; At < Range.end(); At += Piece - At % Piece)
    Visit(AddressRange{At, std::min(Piece - At % Piece, Range.end() - At)});
}

} // namespace ompxray
