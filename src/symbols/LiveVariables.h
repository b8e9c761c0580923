// Finds the variables in scope at a call that is on the stack, and where they
// are.
#pragma once

#include "symbols/TypeReader.h"

namespace ompxray {

struct LiveVariable {
  Declaration Declared;
  /// 0 for one that has only a value, as in a register.
  Address At = 0;
  std::uint64_t Value = 0;
};

/// Innermost first, and then the globals of the unit. Code is the call's place
/// in the file. It leaves out those that the optimizer has lost.
std::vector<LiveVariable> liveVariablesAt(const Scopes &Around,
                                          TypeReader &Types, Address Code,
                                          Address ReturnAddress);

} // namespace ompxray
