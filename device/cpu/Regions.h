// Starts leagues of teams and parallel regions, in the shape that a GPU would.
#pragma once

#include "Team.h"

namespace ompxray::cpu {

/// A region's outlined function, with the arguments after its first two.
class Outlined {
public:
  /// The size of the array that Count arguments need.
  static std::size_t roomFor(std::size_t Count);

  Outlined(void *Function, void *const *Arguments, std::size_t Count);
  void operator()(std::int32_t Number) const {
    Call(Function, Number, Arguments);
  }

private:
  void (*Call)(void *, std::int32_t, void *const *);
  void *Function;
  void *const *Arguments;
};

/// FlangArguments is null unless flang has asked for the region.
void runParallel(Thread &Parent, std::uint32_t Hints, const Outlined &Body,
                 void **FlangArguments = nullptr);

} // namespace ompxray::cpu
