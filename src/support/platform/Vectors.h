// Works on the 64 bytes of a line at once. This is x86-64's SSE2.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <emmintrin.h>

namespace ompxray {

/// A bit for each of the 64 bytes in which two lines differ.
inline std::uint64_t differingBytes(const std::byte *Left,
                                    const std::byte *Right) {
  std::uint64_t Equal = 0;
  for (unsigned At = 0; At < 64; At += sizeof(__m128i)) {
    const auto Load = [At](const std::byte *Line) {
      return _mm_loadu_si128(reinterpret_cast<const __m128i *>(Line + At));
    };
    Equal |= std::uint64_t(
                 _mm_movemask_epi8(_mm_cmpeq_epi8(Load(Left), Load(Right))))
             << At;
  }
  return ~Equal;
}

/// The sum of a line's 16 words, each times its weight. A byte that has no bit
/// in Bytes counts as 0; it is loaded all the same, and may lie outside the
/// object.
[[gnu::no_sanitize_address, gnu::always_inline]] inline std::uint64_t
weightedSumOf(const std::byte *Line, std::uint64_t Bytes,
              const std::array<std::uint32_t, 16> &ByWord) {
  const __m128i OwnBits = _mm_set1_epi64x(0x8040'2010'0804'0201);
  constexpr std::uint64_t InEachByte = 0x0101'0101'0101'0101;
  __m128i Sums{};
#pragma GCC unroll 4
  for (std::size_t At = 0; At < sizeof ByWord; At += sizeof Sums) {
    __m128i Words, Weights;
    std::memcpy(&Words, Line + At, sizeof Words);
    std::memcpy(&Weights, &ByWord[At / sizeof(std::uint32_t)], sizeof Weights);
    if (Bytes != ~std::uint64_t{0})
      Words &= _mm_cmpeq_epi8(
          OwnBits,
          OwnBits & _mm_set_epi64x((Bytes >> At >> 8 & 0xff) * InEachByte,
                                   (Bytes >> At & 0xff) * InEachByte));
    Sums +=
        _mm_mul_epu32(Words, Weights) +
        _mm_mul_epu32(_mm_srli_epi64(Words, 32), _mm_srli_epi64(Weights, 32));
  }
  return Sums[0] + Sums[1];
}

} // namespace ompxray
