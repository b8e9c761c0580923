// The bounds of a Fortran array, by which its elements are named.
#pragma once

#include "Descriptor.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ompxray {

using ArrayBounds = std::vector<fortran::Dimension>;

/// A copy that is never freed. Null once there have been too many different
/// ones.
const ArrayBounds *intern(std::span<const fortran::Dimension> Bounds);

/// "(3, 2)" for the element around Offset, which then counts from that element.
/// An index past a bound shows in the last dimension. Empty unless the strides
/// are known and ascend.
std::optional<std::string> subscriptsOf(const ArrayBounds &Bounds,
                                        std::int64_t &Offset);

/// Empty unless the host has a valid one there.
std::optional<fortran::Descriptor> descriptorAt(std::uintptr_t Begin);

/// Whether Offset is inside a contiguous array.
inline bool isWithin(const ArrayBounds &Bounds, std::int64_t Offset) {
  return !Bounds.empty() && Offset >= 0 &&
         Offset < Bounds.back().Extent * Bounds.back().Stride;
}

} // namespace ompxray
