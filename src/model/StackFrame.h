// One call of a function, with the means to tell later whether it has returned.
#pragma once

#include "support/Address.h"

namespace ompxray {

struct StackFrame {
  /// The frame's own bytes. Size 0 marks a frame whose thread has ended.
  AddressRange Range;
  /// Where the function was when it made its next call.
  Address Code = 0;
  Address FramePointer = 0;
  /// The last word of Range while the call lasts; 0 if the processor keeps the
  /// return address elsewhere.
  Address ReturnAddress = 0;

  /// Stack and StackPointer are the calling thread's.
  /// Guess: an unchanged return address means that the call still lasts. A new
  /// call from the same place looks like the old one, whose return is then
  /// missed.
  bool hasReturned(AddressRange Stack, Address StackPointer) const {
    return Range.Size == 0 ||
           (Stack.contains(Range.Begin) && Stack.contains(StackPointer) &&
            Range.end() <= StackPointer) ||
           (ReturnAddress &&
            *pointerTo<volatile Address>(Range.end() - sizeof(Address)) !=
                ReturnAddress);
  }
};

} // namespace ompxray
