#include "symbols/CallStack.h"

#include "support/Hash.h"
#include "support/OwnStack.h"
#include "support/ThreadLocal.h"
#include "support/platform/Linux.h"
#include "support/platform/Processor.h"
#include "symbols/Unwind.h"

#include <array>
#include <dlfcn.h>

namespace ompxray {

namespace {

/// Not &exit, which can be an entry of the executable's PLT.
const Address ExitFunction = addressOf(dlsym(RTLD_NEXT, "exit"));

/// A walk ends at exit(). Its handlers can unload the code that called it, such
/// as a kernel's image, and the unwinder would crash on reading that.
bool isLastFrame(_Unwind_Context *Frame) {
  return ExitFunction && _Unwind_GetRegionStart(Frame) == ExitFunction;
}

/// The unwinder gives a frame's stack pointer, which is where its callee ends.
StackFrame startOfFrame(_Unwind_Context *Frame) {
  return {{_Unwind_GetCFA(Frame), 0},
          _Unwind_GetIP(Frame),
          _Unwind_GetGR(Frame, FramePointerRegister)};
}

[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] void
endFrameAt(StackFrame &Frame, const StackFrame &Caller) {
  Frame.Range.Size = Caller.Range.Begin - Frame.Range.Begin;
  const Address Slot = returnSlotOf(Frame.Range, Frame.FramePointer);
  const Address Word = Slot ? *pointerTo<Address>(Slot) : 0;
  if (Word % (Address{1} << userAddressBits()) == Caller.Code)
    Frame.Return = {Slot, Word};
}

struct Walk {
  /// Where it started, and what it was asked for.
  Address StackPointer = 0, Wanted = 0;
  /// Of the program's frames.
  std::vector<ReturnSlot> Slots;
  std::vector<Address> Callers;
};

/// A function's frame has one size at one return address, so equal return
/// addresses in equal places show the same calls.
bool isStillOnStack(const Walk &Earlier) {
  return std::ranges::all_of(Earlier.Slots, [](const ReturnSlot &Slot) {
    return Slot.At && Slot.isUnchanged();
  });
}

/// A ReturnAddress of 0 starts at the innermost frame.
[[gnu::noinline]] Walk unwind(Address ReturnAddress, std::size_t Depth,
                              Address StackPointer = ~Address{0}) {
  Walk Found{StackPointer, ReturnAddress};
  const AddressRange OwnStack = ownStack();
  bool Passed = ReturnAddress == 0;
  StackFrame Callee;
  forEachFrame([&](_Unwind_Context *Frame) {
    const StackFrame Next = startOfFrame(Frame);
    if (Next.Code && Callee.Range.Begin >= StackPointer &&
        !OwnStack.contains(Callee.Range.Begin)) {
      endFrameAt(Callee, Next);
      Found.Slots.push_back(Callee.Return);
    }
    Callee = Next;
    if (Passed)
      Found.Callers.push_back(Next.Code);
    // A frame that a signal has interrupted has no return address.
    int IsInterrupted = 0;
    _Unwind_GetIPInfo(Frame, &IsInterrupted);
    Passed |= Next.Code + (IsInterrupted != 0) == ReturnAddress;
    return Found.Callers.size() < Depth && !isLastFrame(Frame);
  });
  return Found;
}

} // namespace

std::vector<Address> callersOf(Address ReturnAddress) {
  const Address StackPointer = programStackPointer();
  auto &Recent = ThreadLocal<std::array<Walk, 64>>::get();
  Walk &Earlier = Recent[hashOf(ReturnAddress, StackPointer) % Recent.size()];
  if (Earlier.Wanted != ReturnAddress || Earlier.StackPointer != StackPointer ||
      !isStillOnStack(Earlier))
    Earlier = unwind(ReturnAddress, MaxStackDepth, StackPointer);
  return Earlier.Callers;
}

std::vector<Address> currentStack() {
  constexpr std::size_t OwnAndVendorFrames = 24;
  return unwind(0, MaxStackDepth + OwnAndVendorFrames).Callers;
}

std::optional<StackFrame> frameHolding(Address Inside) {
  StackFrame Frame;
  forEachFrame([&](_Unwind_Context *Next) {
    const StackFrame Caller = startOfFrame(Next);
    if (Frame.Code && Inside >= Frame.Range.Begin &&
        Inside < Caller.Range.Begin) {
      endFrameAt(Frame, Caller);
      return false;
    }
    // The two ends of callOnStack's frame lie on different stacks.
    const bool ChangesStacks =
        _Unwind_GetRegionStart(Next) == reinterpret_cast<Address>(&callOnStack);
    Frame = ChangesStacks ? StackFrame{} : Caller;
    return !isLastFrame(Next);
  });
  return Frame.Range.Size ? std::optional(Frame) : std::nullopt;
}

std::size_t hashOfCallers(const Site &Where) {
  return hashOfRange(Where.Api == Vendor::None ? callersOf(Where.ReturnAddress)
                                               : currentStack());
}

} // namespace ompxray
