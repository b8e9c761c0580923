// Fills in the structs of a caller that was compiled with the header of any
// release.
#pragma once

#include "ompxray.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace ompxray {

/// The size of each struct in the first release that had it. These are numbers,
/// since they must not follow the header when a field is added.
constexpr std::size_t firstSizeOf(const ompx_mapping_t *) { return 136; }
constexpr std::size_t firstSizeOf(const ompx_pointer_info_t *) { return 80; }
constexpr std::size_t firstSizeOf(const ompx_symbol_t *) { return 88; }
constexpr std::size_t firstSizeOf(const ompx_unmapped_section_t *) {
  return 80;
}

/// An older caller gets the fields that it knows, and a newer one zeros in
/// those that we lack.
template <class Struct> class CallerArray {
public:
  CallerArray(Struct *First, std::size_t Capacity)
      : First(First), Capacity(Capacity),
        Stride(First && Capacity ? First->struct_size : 0) {}

  bool isValid() const { return Capacity == 0 || Stride >= firstSizeOf(First); }
  bool holds(std::size_t Index) const { return Index < Capacity; }

  void set(std::size_t Index, Struct Value) const {
    Value.struct_size = Stride;
    std::byte *Element = reinterpret_cast<std::byte *>(First) + Index * Stride;
    std::memset(Element, 0, Stride);
    std::memcpy(Element, &Value, std::min(Stride, sizeof Value));
  }

private:
  Struct *First;
  std::size_t Capacity;
  std::size_t Stride;
};

} // namespace ompxray
