#include "symbols/CallStack.h"

#include "support/Hash.h"

#include <unwind.h>

namespace ompxray {

namespace {

/// A ReturnAddress of 0 starts at the innermost frame.
std::vector<Address> unwind(Address ReturnAddress, std::size_t Depth) {
  struct Search {
    Address Wanted;
    std::size_t Depth;
    bool Passed;
    std::vector<Address> Callers;
  } State{ReturnAddress, Depth, ReturnAddress == 0};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        Search &Found = *static_cast<Search *>(Data);
        const Address Here = _Unwind_GetIP(Frame);
        if (Found.Passed)
          Found.Callers.push_back(Here);
        // A frame that a signal has interrupted has no return address.
        int IsInterrupted = 0;
        _Unwind_GetIPInfo(Frame, &IsInterrupted);
        Found.Passed |= Here + (IsInterrupted != 0) == Found.Wanted;
        return Found.Callers.size() < Found.Depth ? _URC_NO_REASON
                                                  : _URC_END_OF_STACK;
      },
      &State);
  return State.Callers;
}

} // namespace

std::vector<Address> callersOf(Address ReturnAddress) {
  return unwind(ReturnAddress, MaxStackDepth);
}

std::vector<Address> currentStack() {
  constexpr std::size_t OwnAndVendorFrames = 24;
  return unwind(0, MaxStackDepth + OwnAndVendorFrames);
}

std::optional<StackFrame> frameHolding(Address Inside) {
  struct Search {
    Address Wanted;
    StackFrame Frame;
  } State{Inside, {}};
  // The unwinder gives a frame's stack pointer, which is where its callee ends.
  _Unwind_Backtrace(
      [](_Unwind_Context *Next, void *Data) {
        auto &[Wanted, Frame] = *static_cast<Search *>(Data);
        const Address Boundary = _Unwind_GetCFA(Next),
                      Code = _Unwind_GetIP(Next);
        if (Boundary <= Wanted) {
          constexpr int FramePointerRegister = 6;
          Frame = {
              {Boundary, 0}, Code, _Unwind_GetGR(Next, FramePointerRegister)};
          return _URC_NO_REASON;
        }
        if (Frame.Code) {
          Frame.Range.Size = Boundary - Frame.Range.Begin;
          Frame.ReturnAddress =
              *pointerTo<Address>(Boundary - sizeof(Address)) == Code ? Code
                                                                      : 0;
        }
        return _URC_END_OF_STACK;
      },
      &State);
  return State.Frame.Range.Size ? std::optional(State.Frame) : std::nullopt;
}

std::size_t hashOfCallers(const Site &Where) {
  return hashOfRange(Where.Api == Vendor::None ? callersOf(Where.ReturnAddress)
                                               : currentStack());
}

} // namespace ompxray
