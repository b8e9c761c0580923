// flang's descriptor of an array, which is ISO_Fortran_binding.h's CFI_cdesc_t.
#pragma once

#include <stdint.h> // NOLINT: kernels have no C++ library

namespace ompxray::fortran {

struct Dimension {
  int64_t Lower;
  /// Not positive if it is unknown, or the array is empty.
  int64_t Extent;
  /// In bytes.
  int64_t Stride;
};

inline constexpr unsigned MaxRank = 15, PointerAttribute = 1;

constexpr bool isDescriptorVersion(int32_t Version) {
  return Version == 20180515 || Version == 20240719;
}

/// Only the first Rank dimensions exist.
struct Descriptor {
  /// 0 if the array is not allocated.
  uint64_t Data;
  uint64_t ElementSize;
  int32_t Version;
  uint8_t Rank, Type, Attribute, Extra;
  Dimension Dimensions[MaxRank];
};

/// Calls Visit(uint64_t Begin, uint64_t Size) for each run of adjacent
/// elements.
template <class Visitor>
void forEachRun(const Descriptor &Array, Visitor Visit) {
  if (!Array.Data || !isDescriptorVersion(Array.Version) ||
      Array.Rank > MaxRank)
    return;
  uint64_t Size = Array.ElementSize, Runs = 1;
  unsigned Outer = 0;
  for (unsigned Index = 0; Index < Array.Rank; ++Index) {
    const auto &[Lower, Extent, Stride] = Array.Dimensions[Index];
    if (Extent <= 0)
      return;
    const bool Joins = Index == Outer && Stride == static_cast<int64_t>(Size);
    (Joins ? Size : Runs) *= Extent;
    Outer += Joins;
  }
  for (uint64_t Run = 0; Size && Run < Runs; ++Run) {
    uint64_t Begin = Array.Data, Rest = Run;
    for (unsigned Index = Outer; Index < Array.Rank; ++Index) {
      const auto &[Lower, Extent, Stride] = Array.Dimensions[Index];
      Begin += Rest % Extent * Stride;
      Rest /= Extent;
    }
    Visit(Begin, Size);
  }
}

/// What a routine of flang's runtime library does with an array's elements.
enum class ArrayUse : uint32_t { // NOLINT(performance-enum-size): an argument
                                 // of hooks
  Read,
  /// The routine moves the elements elsewhere, so they may be uninitialized.
  Copy,
  Write,
  /// As Copy and Write, for the temporary that stands in for a strided
  /// argument.
  CopyIn,
  CopyOut,
  /// As Copy, into the array of the first argument, or out of the program.
  Assign,
  Output,
  /// As Copy, of only as many bytes as the result in the first argument has.
  CopyFront,
};

constexpr bool isWrite(ArrayUse Use) {
  return Use == ArrayUse::Write || Use == ArrayUse::CopyOut;
}

} // namespace ompxray::fortran
