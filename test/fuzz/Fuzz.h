// The entry point that libFuzzer calls, which passes each input to fuzz().
#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

static void fuzz(std::string_view Input);

inline void require(bool Holds) {
  if (!Holds)
    std::abort();
}

inline std::span<const std::byte> bytesOf(std::string_view Input) {
  return std::as_bytes(std::span(Input));
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, std::size_t Size) {
  fuzz({Data, Size});
  return 0;
}
