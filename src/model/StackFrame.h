// One call of a function, with the means to tell later whether it has returned.
#pragma once

#include "support/Address.h"

namespace ompxray {

/// The word in which a call keeps its return address while it lasts.
struct ReturnSlot {
  /// 0 if it is not known.
  Address At = 0;
  /// With the signature that some processors add.
  Address Word = 0;

  [[gnu::no_sanitize_address, gnu::no_sanitize_thread]] bool
  isUnchanged() const {
    return *pointerTo<volatile Address>(At) == Word;
  }
};

struct StackFrame {
  /// The frame's own bytes. Size 0 marks a frame whose thread has ended.
  AddressRange Range;
  /// Where the function was when it made its next call.
  Address Code = 0;
  Address FramePointer = 0;
  ReturnSlot Return;

  /// Stack and StackPointer are the calling thread's.
  /// Guess: an unchanged return address means that the call still lasts. A new
  /// call from the same place looks like the old one, whose return is then
  /// missed.
  bool hasReturned(AddressRange Stack, Address StackPointer) const {
    return Range.Size == 0 ||
           (Stack.contains(Range.Begin) && Stack.contains(StackPointer) &&
            Range.end() <= StackPointer) ||
           (Return.At && !Return.isUnchanged());
  }
};

} // namespace ompxray
