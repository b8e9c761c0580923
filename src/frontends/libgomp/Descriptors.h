// Reads gfortran's descriptors as flang's, which the checks know.
#pragma once

#include "Descriptor.h"
#include "GccHooks.h"

#include <cstddef>

namespace ompxray::gomp {

constexpr bool isSizeOfDescriptor(std::size_t Size) {
  constexpr std::size_t Head = offsetof(gcc::ArrayDescriptor, Dimensions),
                        Dimension = sizeof(gcc::ArrayDescriptor::Dimensions[0]);
  return Size > Head && (Size - Head) % Dimension == 0;
}

/// It has no data if Given is not allocated, or not valid.
inline fortran::Descriptor descriptorOf(const gcc::ArrayDescriptor &Given) {
  constexpr std::int32_t AnyVersion = 20180515;
  if (!Given.Data || Given.Rank < 0 ||
      Given.Rank > static_cast<int>(fortran::MaxRank))
    return {};
  fortran::Descriptor Array{Given.Data, Given.ElementSize, AnyVersion,
                            static_cast<std::uint8_t>(Given.Rank)};
  const auto Size = static_cast<std::int64_t>(Given.ElementSize);
  for (unsigned Index = 0; Index < Array.Rank; ++Index) {
    const auto [Stride, Lower, Upper] = Given.Dimensions[Index];
    Array.Dimensions[Index] = {Lower, Upper - Lower + 1, Stride * Size};
  }
  return Array;
}

} // namespace ompxray::gomp
