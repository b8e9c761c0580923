// Finds the local variable at an address, from DWARF locations.
#pragma once

#include "model/StackFrame.h"
#include "symbols/TypeReader.h"

namespace ompxray {

/// The largest variable in scope at Code, the frame's place in the file, that
/// holds Inside. Variables can share a slot, and the largest is the safe guess.
std::optional<AddressRange> stackVariableAt(const Scopes &Around,
                                            TypeReader &Types, Address Code,
                                            const StackFrame &Frame,
                                            Address Inside);

} // namespace ompxray
