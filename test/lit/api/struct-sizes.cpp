// A later release, in which each struct has gained a field, still serves the
// callers of this one. That release's header is made here from today's.
// REQUIRES: cpu
// RUN: %build mkdir -p %t.later && sed -E 's/^\} ompx_(mapping|pointer_info|symbol|unmapped_section)_t;/long added; &/' \
// RUN:   %root/include/ompxray.h > %t.later/ompxray.h
// RUN: %build clang++-19 -std=c++20 -I%t.later -I%root/src %s -o %t
// RUN: %t
#include "api/CallerArray.h"

#include <cassert>
#include <vector>

// releasedSize is what programs have had compiled in since 1.0.
template <class Struct> static void serveCallers(std::size_t releasedSize) {
  constexpr std::size_t untouched = 0xabababababababab;
  const std::size_t stride = releasedSize / sizeof(std::size_t);
  assert(sizeof(Struct) > releasedSize);
  std::vector<std::size_t> words(3 * stride, untouched);
  auto *first = reinterpret_cast<Struct *>(words.data());

  words[0] = releasedSize - 1;
  assert(!ompxray::CallerArray(first, 2).isValid());

  words[0] = releasedSize;
  const ompxray::CallerArray array(first, 2);
  assert(array.isValid());
  Struct value;
  std::memset(&value, 1, sizeof value);
  array.set(1, value);
  array.set(0, value);
  for (std::size_t at = 0; at < words.size(); at++)
    assert(words[at] == (at >= 2 * stride   ? untouched
                         : at % stride == 0 ? releasedSize
                                            : 0x0101010101010101));
}

int main() {
  serveCallers<ompx_mapping_t>(136);
  serveCallers<ompx_pointer_info_t>(80);
  serveCallers<ompx_symbol_t>(88);
  serveCallers<ompx_unmapped_section_t>(80);
}
