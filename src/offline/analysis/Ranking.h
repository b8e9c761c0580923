// Puts the likelier of some choices first.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace ompxray {

/// Keeps the order within both parts. std::stable_partition would too, but with
/// libstdc++ 12, clang warns of a function that it uses.
template <class T> void moveToFront(std::vector<T> &All, const auto &IsWanted) {
  auto Front = All.begin();
  for (auto Next = All.begin(); Next != All.end(); ++Next)
    if (std::invoke(IsWanted, *Next))
      std::rotate(Front++, Next, Next + 1);
}

} // namespace ompxray
