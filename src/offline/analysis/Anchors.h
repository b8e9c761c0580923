// The places between statements where a new directive can stand.
#pragma once

#include "offline/analysis/SourcePoint.h"

namespace ompxray {

/// Just before or after one of the statements of a block.
struct Anchor {
  const Statement &beside() const { return Block->Parts[Index]; }
  SourcePoint point() const {
    return In.at(IsAfter ? beside().Where.End : beside().Where.Begin);
  }
  /// The statement on the other side; null at the block's edge.
  const Statement *neighbour() const;
  /// The start of the line that a directive can go in front of. It parts no
  /// statement from its pragma, its label or its #if. Empty if there is none.
  std::optional<std::size_t> lineStart() const;

  /// Any point of the block's function.
  SourcePoint In;
  const Statement *Block;
  std::size_t Index;
  bool IsAfter;
};

enum class Side : bool { Before, After };

/// Beside each statement that holds the point, from the outermost inwards. None
/// is in a kernel, or in a host construct that offloads nothing.
std::vector<Anchor> anchorsAround(const SourcePoint &Where, Side Wanted);

/// The best of those for a copy that serves the host code at the point: inside
/// a branch, but outside any loop that offloads nothing.
std::optional<Anchor> anchorOfHostCode(const SourcePoint &Where, Side Wanted);

/// Beside that very statement, if a directive can stand there.
std::optional<Anchor> anchorBeside(const SourcePoint &In, const Statement &Step,
                                   Side Wanted);

} // namespace ompxray
