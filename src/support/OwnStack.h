// Keeps our work off the program's stack.
//
// A thread, a fiber or a signal handler may have only a few KiB to spare, and
// libdw alone takes over 150. Nothing tells how much is left of a fiber's
// stack, so all our work moves to a stack that we keep for each thread. A walk
// of the stack still leads to the program's frames.
#pragma once

#include "support/Address.h"

namespace ompxray {

/// Calls Run(Data) on a stack of ours, unless the thread is on one already, or
/// there is no memory for one. Safe in a signal handler.
void runOnOwnStack(void (*Run)(void *), void *Data);

/// For a call of the program from inside our work: calls Run(Data) on the
/// stack that the thread has left.
void runOnProgramStack(void (*Run)(void *), void *Data);

template <class Work> void runOnOwnStack(Work Run) {
  runOnOwnStack([](void *Data) { (*static_cast<Work *>(Data))(); }, &Run);
}

template <class Work> void runOnProgramStack(Work Run) {
  runOnProgramStack([](void *Data) { (*static_cast<Work *>(Data))(); }, &Run);
}

/// The stack of ours that the caller runs on; empty if there is none.
AddressRange ownStack();

/// An address on the program's stack, below all its frames that are in use.
Address programStackPointer();

} // namespace ompxray
