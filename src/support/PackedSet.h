// A set by address, for millions of entries that come and go quickly.
#pragma once

#include "support/Address.h"

#include <memory_resource>
#include <set>
#include <utility>

namespace ompxray {

/// For blocks of one size. It spends no byte on a header or on rounding, as
/// malloc and the standard pools do, and keeps freed blocks until it ends.
class NodePool : public std::pmr::memory_resource {
  void *do_allocate(std::size_t Size, std::size_t Alignment) final {
    return Free ? std::exchange(Free, *static_cast<void **>(Free))
                : Arena.allocate(Size, Alignment);
  }
  void do_deallocate(void *Node, std::size_t, std::size_t) final {
    *static_cast<void **>(Node) = std::exchange(Free, Node);
  }
  bool do_is_equal(const memory_resource &Other) const noexcept final {
    return this == &Other;
  }

  std::pmr::monotonic_buffer_resource Arena;
  void *Free = nullptr;
};

/// Orders entries, and bare addresses among them, by KeyOf()(Entry).
template <class KeyOf> struct ByAddress : KeyOf {
  using is_transparent = void;
  Address key(Address Itself) const { return Itself; }
  Address key(const auto &Entry) const { return KeyOf::operator()(Entry); }
  bool operator()(const auto &Left, const auto &Right) const {
    return key(Left) < key(Right);
  }
};

/// The pool is a base class, so that it outlives the nodes.
template <class T, class KeyOf>
struct PackedSet : private NodePool, std::pmr::set<T, ByAddress<KeyOf>> {
  PackedSet()
      : std::pmr::set<T, ByAddress<KeyOf>>(static_cast<NodePool *>(this)) {}
};

} // namespace ompxray
