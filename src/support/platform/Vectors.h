// Works on the 64 bytes of a line at once, with SSE2 or NEON.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <emmintrin.h>
#endif

namespace ompxray {

/// Sixteen bytes, and the two steps that each processor takes in its own way.
namespace lanes {

using Vector [[gnu::vector_size(16)]] = std::uint64_t;
using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
/// Each byte has the bit of its place among 8.
inline constexpr Vector OwnBits{0x8040'2010'0804'0201, 0x8040'2010'0804'0201};

#ifdef __aarch64__
/// A bit for each byte that is all ones; the others are 0.
inline std::uint64_t bitsOf(Vector Mask) {
  const auto Bits = uint8x16_t(Mask & OwnBits);
  return vaddv_u8(vget_low_u8(Bits)) | vaddv_u8(vget_high_u8(Bits)) << 8;
}
/// Multiplies four pairs of words, and adds up the products in two lanes.
inline Vector sumsOfProducts(Vector Left, Vector Right) {
  const auto First = uint32x4_t(Left), Second = uint32x4_t(Right);
  return Vector(vmlal_high_u32(
      vmull_u32(vget_low_u32(First), vget_low_u32(Second)), First, Second));
}
#else
inline std::uint64_t bitsOf(Vector Mask) {
  return _mm_movemask_epi8(__m128i(Mask));
}
inline Vector sumsOfProducts(Vector Left, Vector Right) {
  return Vector(_mm_mul_epu32(__m128i(Left), __m128i(Right)) +
                _mm_mul_epu32(__m128i(Left >> 32), __m128i(Right >> 32)));
}
#endif

[[gnu::no_sanitize_address, gnu::always_inline]] inline Vector
load(const void *From) {
  Vector Loaded;
  std::memcpy(&Loaded, From, sizeof Loaded);
  return Loaded;
}
inline Vector equalBytes(Vector Left, Vector Right) {
  return Vector(Bytes(Left) == Bytes(Right));
}

} // namespace lanes

/// A bit for each of the 64 bytes in which two lines differ.
inline std::uint64_t differingBytes(const std::byte *Left,
                                    const std::byte *Right) {
  using namespace lanes;
  std::uint64_t Equal = 0;
  for (unsigned At = 0; At < 64; At += sizeof(Vector))
    Equal |= bitsOf(equalBytes(load(Left + At), load(Right + At))) << At;
  return ~Equal;
}

/// The sum of a line's 16 words, each times its weight. A byte that has no bit
/// in Chosen counts as 0; it is loaded all the same, and may lie outside the
/// object.
[[gnu::no_sanitize_address, gnu::always_inline]] inline std::uint64_t
weightedSumOf(const std::byte *Line, std::uint64_t Chosen,
              const std::array<std::uint32_t, 16> &ByWord) {
  using namespace lanes;
  constexpr std::uint64_t InEachByte = 0x0101'0101'0101'0101;
  Vector Sums{};
#pragma GCC unroll 4
  for (std::size_t At = 0; At < sizeof ByWord; At += sizeof Sums) {
    Vector Words = load(Line + At);
    if (Chosen != ~std::uint64_t{0})
      Words &= equalBytes(
          OwnBits, OwnBits & Vector{(Chosen >> At & 0xff) * InEachByte,
                                    (Chosen >> At >> 8 & 0xff) * InEachByte});
    Sums += sumsOfProducts(Words, load(&ByWord[At / sizeof(std::uint32_t)]));
  }
  return Sums[0] + Sums[1];
}

} // namespace ompxray
