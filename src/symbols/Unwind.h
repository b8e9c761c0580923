// The one walk of the calling thread's stack.
#pragma once

#include "model/HostHeap.h"
#include "support/platform/Processor.h"

#include <unwind.h>

namespace ompxray {

/// Calls Visit(_Unwind_Context *) for each frame, from the innermost, while it
/// returns true. Assembly with no description looks like its own caller, so a
/// frame that comes twice ends the walk. Where return addresses are signed, the
/// step past such a frame faults, so libomp's is not even tried.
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
        const bool IsLast = !CanUnwindLibomp && _Unwind_GetRegionStart(Frame) ==
                                                    TheHostHeap.libompInvoker();
        return Last.Visit(Frame) && !IsLast ? _URC_NO_REASON
                                            : _URC_END_OF_STACK;
      },
      &State);
}

} // namespace ompxray
