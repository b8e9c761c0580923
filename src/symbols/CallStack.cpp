#include "symbols/CallStack.h"

#include <unwind.h>

namespace ompxray {

std::vector<Address> callersOf(Address ReturnAddress) {
  struct Search {
    Address Wanted;
    bool Passed = false;
    std::vector<Address> Callers;
  } State{ReturnAddress};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        Search &Found = *static_cast<Search *>(Data);
        const Address Here = _Unwind_GetIP(Frame);
        if (Found.Passed)
          Found.Callers.push_back(Here);
        Found.Passed |= Here == Found.Wanted;
        return Found.Callers.size() < MaxStackDepth ? _URC_NO_REASON
                                                    : _URC_END_OF_STACK;
      },
      &State);
  return State.Callers;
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

} // namespace ompxray
