// Addresses as numbers, since most of those we handle cannot be dereferenced.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ompxray {

using Address = std::uintptr_t;

inline Address addressOf(const void *Pointer) {
  return reinterpret_cast<Address>(Pointer);
}

template <class T = void> T *pointerTo(Address Value) {
  return reinterpret_cast<T *>(Value); // NOLINT(performance-no-int-to-ptr)
}

/// False for small integers and for most floating-point bit patterns.
constexpr bool couldBeAddress(Address Value) {
  return Value >= Address{1} << 16 && Value < Address{1} << 56;
}

/// The half-open range [Begin, Begin + Size).
struct AddressRange {
  Address Begin = 0;
  std::uint64_t Size = 0;

  constexpr Address end() const { return Begin + Size; }
  constexpr bool contains(Address Value) const { return Value - Begin < Size; }
  constexpr bool contains(AddressRange Other) const {
    return Other.Begin - Begin <= Size &&
           Other.Size <= Size - (Other.Begin - Begin);
  }
  constexpr bool overlaps(AddressRange Other) const {
    return (Other.Size && contains(Other.Begin)) ||
           (Size && Other.contains(Begin));
  }
  /// The smallest range around both. An empty one does not count.
  constexpr AddressRange hull(AddressRange Other) const {
    if (!Size || !Other.Size)
      return Size ? *this : Other;
    const Address First = std::min(Begin, Other.Begin);
    return {First, std::max(end(), Other.end()) - First};
  }
  constexpr AddressRange intersection(AddressRange Other) const {
    const Address First = std::max(Begin, Other.Begin);
    return {First, overlaps(Other) ? std::min(end(), Other.end()) - First : 0};
  }
  constexpr bool operator==(const AddressRange &) const = default;
};

} // namespace ompxray
