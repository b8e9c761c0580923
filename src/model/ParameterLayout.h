// The parameters of a CUDA or HIP kernel, as the vendor describes them.
#pragma once

#include <cstdint>
#include <vector>

namespace ompxray {

struct ParameterSlot {
  /// In the buffer of all arguments.
  std::uint32_t Offset = 0;
  std::uint32_t Size = 0;
  /// False also where the vendor does not tell.
  bool IsPointer = false;
};

using ParameterLayout = std::vector<ParameterSlot>;

/// A launch's arguments, in either form that CUDA and HIP take.
struct NativeArguments {
  /// The address of each.
  void **Separate = nullptr;
  /// Pairs of a key and a value, which name one buffer and its size.
  void **Extra = nullptr;
};

} // namespace ompxray
