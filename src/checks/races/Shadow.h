// The cells for a range of memory.
#pragma once

#include "checks/races/ShadowWord.h"
#include "support/Address.h"

#include <cstdlib>
#include <memory>

namespace ompxray::races {

/// Zeros that take up memory only where they are touched. Null if there is none
/// left.
template <class T> auto allocateZeros(std::size_t Count) {
  struct Free {
    void operator()(T *Block) const { std::free(Block); }
  };
  return std::unique_ptr<T, Free>(
      static_cast<T *>(std::calloc(Count, sizeof(T))));
}

struct Shadow {
  explicit Shadow(std::uint64_t Size)
      : Size(Size), Cells(allocateZeros<Cell>(Size / WordSize + 2)) {}

  /// Of the memory that it can stand for, wherever that starts.
  const std::uint64_t Size;
  const decltype(allocateZeros<Cell>(0)) Cells;
};

} // namespace ompxray::races
