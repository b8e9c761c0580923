// What must be written for each processor. X86.h and AArch64.h each define:
//
//   ProcessorName            as a target triple starts
//   FramePointerRegister, StackPointerRegister, PreservedRegisters
//                            by DWARF's numbers; a call preserves the last
//   TrapSignal               what __builtin_trap() raises
//   CanUnwindLibomp          whether libomp describes the frame from which it
//                            calls a parallel region
//   pauseBriefly()           for a loop that waits for another thread
//   interruptedInstruction() of a signal's context
//   faultWasWrite()          of the context of a SIGSEGV
//   returnSlotOf()           where a frame keeps its return address; 0 if that
//                            is not known
//   OMPXRAY_CALLERS_STACK_POINTER  as it was before the call
//   OMPXRAY_CALL_ON_STACK    the instructions of callOnStack
//   OMPXRAY_FORWARD(Choose)  the instructions of an OMPXRAY_FORWARDER
#pragma once

#if defined(__x86_64__)
#include "support/platform/X86.h"
#elif defined(__aarch64__)
#include "support/platform/AArch64.h"
#else
#error "ompxray knows only x86_64 and aarch64"
#endif

namespace ompxray {

/// Calls Run(Data, the caller's stack pointer) on the stack that ends at Top.
/// An unwinder finds the callers, which it would not after swapcontext(). gdb
/// does too, since it lets a function of this name change stacks.
void callOnStack(void *Data, void (*Run)(void *, Address),
                 Address Top) asm("__morestack");

} // namespace ompxray

#define OMPXRAY_FUNCTION_IN_ASSEMBLY(Name, Instructions)                       \
  asm(".pushsection .text\n"                                                   \
      ".p2align 4\n"                                                           \
      ".globl " #Name "\n"                                                     \
      ".type " #Name ", @function\n" #Name ":\n"                               \
      ".cfi_startproc\n" Instructions ".cfi_endproc\n"                         \
      ".size " #Name ", . - " #Name "\n"                                       \
      ".popsection\n")

/// Exports a function Name, whose parameters are integers and may be variadic.
/// Name gives its arguments to the C function Choose, and then jumps to the
/// address which that returns, with the same arguments.
#define OMPXRAY_FORWARDER(Name, Choose)                                        \
  OMPXRAY_FUNCTION_IN_ASSEMBLY(Name, OMPXRAY_FORWARD(Choose))
