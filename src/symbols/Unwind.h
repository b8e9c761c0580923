// The one walk of the calling thread's stack.
#pragma once

#include "support/Address.h"

#include <unwind.h>

namespace ompxray {

/// Calls Visit(_Unwind_Context *) for each frame, from the innermost, while it
/// returns true. A frame that comes twice ends the walk: on aarch64, libomp
/// starts a parallel region from a function that is described as its own
/// caller.
template <class Visitor> void forEachFrame(Visitor Visit) {
  struct Walk {
    Visitor &Visit;
    Address StackPointer = 0, Code = 0;
  } State{Visit};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        Walk &Last = *static_cast<Walk *>(Data);
        if (Last.StackPointer == _Unwind_GetCFA(Frame) &&
            Last.Code == _Unwind_GetIP(Frame))
          return _URC_END_OF_STACK;
        Last.StackPointer = _Unwind_GetCFA(Frame);
        Last.Code = _Unwind_GetIP(Frame);
        return Last.Visit(Frame) ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &State);
}

} // namespace ompxray
