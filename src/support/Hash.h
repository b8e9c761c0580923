// One hash over several values, for keys made of pointers and small numbers.
#pragma once

#include <cstddef>
#include <functional>

namespace ompxray {

template <class... Parts> std::size_t hashOf(const Parts &...Values) {
  std::size_t Hash = 0;
  const auto Mix = [&Hash](std::size_t Part) {
    Hash = (Hash ^ Part) * 0x9e3779b97f4a7c15U;
    Hash ^= Hash >> 29;
  };
  (Mix(std::hash<Parts>{}(Values)), ...);
  return Hash;
}

template <class Range> std::size_t hashOfRange(const Range &Values) {
  std::size_t Hash = 0;
  for (const auto &Value : Values)
    Hash = hashOf(Hash, Value);
  return Hash;
}

/// The hasher of a key type that has a hash() member.
struct MemberHash {
  template <class Key> std::size_t operator()(const Key &Value) const {
    return Value.hash();
  }
};

} // namespace ompxray
