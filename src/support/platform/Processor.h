// What must be written for each processor. This is x86-64's.
#pragma once

#include "support/Address.h"

#include <ucontext.h>

namespace ompxray {

/// A program's addresses have so many bits, unless it asks for more.
inline constexpr unsigned UserAddressBits = 47;

/// How a target triple names the processor.
inline constexpr const char *ProcessorName = "x86_64";

/// DWARF's numbers for two registers.
inline constexpr unsigned FramePointerRegister = 6, StackPointerRegister = 7;
/// And for those that a call leaves as they are.
inline constexpr int PreservedRegisters[] = {3, 6, 12, 13, 14, 15};

/// Calls Run(Data, the caller's stack pointer) on the stack that ends at Top.
/// An unwinder finds the callers, which it would not after swapcontext(). gdb
/// does too, since it lets a function of this name change stacks.
void callOnStack(void *Data, void (*Run)(void *, Address),
                 Address Top) asm("__morestack");

/// For a loop that waits for another thread.
inline void pauseBriefly() { __builtin_ia32_pause(); }

inline Address interruptedInstruction(const ucontext_t &Context) {
  return Context.uc_mcontext.gregs[REG_RIP];
}

/// Context is that of a SIGSEGV.
inline bool faultWasWrite(const ucontext_t &Context) {
  constexpr greg_t WriteBit = 2;
  return (Context.uc_mcontext.gregs[REG_ERR] & WriteBit) != 0;
}

} // namespace ompxray

/// Exports a function Name, whose parameters are integers and may be variadic.
/// Name gives its arguments to the C function Choose, and then jumps to the
/// address which that returns, with the same arguments.
#define OMPXRAY_FORWARDER(Name, Choose)                                        \
  asm(".pushsection .text\n"                                                   \
      ".globl " #Name "\n"                                                     \
      ".type " #Name ", @function\n" #Name ":\n"                               \
      ".cfi_startproc\n"                                                       \
      ".irp saved, rax, rdi, rsi, rdx, rcx, r8, r9\n"                          \
      "push %\\saved\n"                                                        \
      ".cfi_adjust_cfa_offset 8\n"                                             \
      ".endr\n"                                                                \
      "call " #Choose "\n"                                                     \
      "mov %rax, %r11\n"                                                       \
      ".irp saved, r9, r8, rcx, rdx, rsi, rdi, rax\n"                          \
      "pop %\\saved\n"                                                         \
      ".cfi_adjust_cfa_offset -8\n"                                            \
      ".endr\n"                                                                \
      "jmp *%r11\n"                                                            \
      ".cfi_endproc\n"                                                         \
      ".size " #Name ", . - " #Name "\n"                                       \
      ".popsection\n")
