// Finds the local variable at an address, from DWARF locations.
#pragma once

#include "model/StackFrame.h"
#include "symbols/TypeReader.h"

namespace ompxray {

/// The largest variable in scope at Code, the frame's place in the file, that
/// holds Inside.
/// Guess: of variables that share a slot, the largest is meant. An overrun of a
/// smaller one is then missed.
std::optional<AddressRange> stackVariableAt(const Scopes &Around,
                                            TypeReader &Types, Address Code,
                                            const StackFrame &Frame,
                                            Address Inside);

} // namespace ompxray
