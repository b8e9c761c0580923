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

} // namespace ompxray
