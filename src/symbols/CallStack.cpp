#include "symbols/CallStack.h"

#include "support/Hash.h"
#include "support/OwnStack.h"
#include "support/ThreadLocal.h"
#include "support/platform/Processor.h"

#include <array>
#include <dlfcn.h>
#include <unwind.h>

namespace ompxray {

namespace {

/// Not &exit, which can be an entry of the executable's PLT.
const Address ExitFunction = addressOf(dlsym(RTLD_NEXT, "exit"));

/// A walk ends at exit(). Its handlers can unload the code that called it, such
/// as a kernel's image, and the unwinder would crash on reading that.
bool isLastFrame(_Unwind_Context *Frame) {
  return ExitFunction && _Unwind_GetRegionStart(Frame) == ExitFunction;
}

struct Walk {
  /// Where it started, and what it was asked for.
  Address StackPointer = 0, Wanted = 0;
  /// Each return address, after where it lies.
  std::vector<std::pair<Address, Address>> Frames;
  std::vector<Address> Callers;
};

/// A function's frame has one size at one return address, so equal return
/// addresses in equal places show the same calls.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] bool
isStillOnStack(const Walk &Earlier) {
  for (const auto &[Slot, ReturnAddress] : Earlier.Frames)
    if (ReturnAddress && *pointerTo<Address>(Slot) != ReturnAddress)
      return false;
  return true;
}

/// A ReturnAddress of 0 starts at the innermost frame.
[[gnu::noinline]] Walk unwind(Address ReturnAddress, std::size_t Depth) {
  struct Search : Walk {
    std::size_t Depth;
    bool Passed;
  } State{{.Wanted = ReturnAddress}, Depth, ReturnAddress == 0};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        Search &Found = *static_cast<Search *>(Data);
        const Address Here = _Unwind_GetIP(Frame);
        Found.Frames.emplace_back(_Unwind_GetCFA(Frame) - sizeof Here, Here);
        if (Found.Passed)
          Found.Callers.push_back(Here);
        // A frame that a signal has interrupted has no return address.
        int IsInterrupted = 0;
        _Unwind_GetIPInfo(Frame, &IsInterrupted);
        Found.Passed |= Here + (IsInterrupted != 0) == Found.Wanted;
        return Found.Callers.size() < Found.Depth && !isLastFrame(Frame)
                   ? _URC_NO_REASON
                   : _URC_END_OF_STACK;
      },
      &State);
  return std::move(State);
}

} // namespace

std::vector<Address> callersOf(Address ReturnAddress) {
  const Address StackPointer = programStackPointer();
  auto &Recent = ThreadLocal<std::array<Walk, 64>>::get();
  Walk &Earlier = Recent[hashOf(ReturnAddress, StackPointer) % Recent.size()];
  if (Earlier.Wanted != ReturnAddress || Earlier.StackPointer != StackPointer ||
      !isStillOnStack(Earlier)) {
    Earlier = unwind(ReturnAddress, MaxStackDepth);
    Earlier.StackPointer = StackPointer;
    std::erase_if(Earlier.Frames, [StackPointer](const auto &Frame) {
      return Frame.first < StackPointer || ownStack().contains(Frame.first);
    });
  }
  return Earlier.Callers;
}

std::vector<Address> currentStack() {
  constexpr std::size_t OwnAndVendorFrames = 24;
  return unwind(0, MaxStackDepth + OwnAndVendorFrames).Callers;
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
        if (!Frame.Code || Wanted < Frame.Range.Begin || Wanted >= Boundary) {
          constexpr int FramePointerRegister = 6;
          Frame = {
              {Boundary, 0}, Code, _Unwind_GetGR(Next, FramePointerRegister)};
          // The two ends of callOnStack's frame lie on different stacks.
          if (_Unwind_GetRegionStart(Next) ==
              reinterpret_cast<Address>(&callOnStack))
            Frame = {};
          return isLastFrame(Next) ? _URC_END_OF_STACK : _URC_NO_REASON;
        }
        Frame.Range.Size = Boundary - Frame.Range.Begin;
        Frame.ReturnAddress =
            *pointerTo<Address>(Boundary - sizeof(Address)) == Code ? Code : 0;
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
