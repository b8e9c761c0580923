// What Processor.h asks for, on x86-64.
#pragma once

#include "support/Address.h"

#include <csignal>
#include <ucontext.h>

namespace ompxray {

inline constexpr const char *ProcessorName = "x86_64";

inline constexpr unsigned FramePointerRegister = 6, StackPointerRegister = 7;
inline constexpr int PreservedRegisters[] = {3, 6, 12, 13, 14, 15};

inline constexpr int TrapSignal = SIGILL;
inline constexpr bool CanUnwindLibomp = true;

inline void pauseBriefly() { __builtin_ia32_pause(); }

inline Address interruptedInstruction(const ucontext_t &Context) {
  return Context.uc_mcontext.gregs[REG_RIP];
}

inline bool faultWasWrite(const ucontext_t &Context) {
  constexpr greg_t WriteBit = 2;
  return (Context.uc_mcontext.gregs[REG_ERR] & WriteBit) != 0;
}

/// The call has pushed it.
inline Address returnSlotOf(AddressRange Frame, Address /*FramePointer*/) {
  return Frame.end() - sizeof(Address);
}

} // namespace ompxray

#define OMPXRAY_CALLERS_STACK_POINTER __builtin_dwarf_cfa()

#define OMPXRAY_CALL_ON_STACK                                                  \
  "push %rbp\n"                                                                \
  ".cfi_def_cfa_offset 16\n"                                                   \
  ".cfi_offset %rbp, -16\n"                                                    \
  "mov %rsp, %rbp\n"                                                           \
  ".cfi_def_cfa_register %rbp\n"                                               \
  "mov %rsi, %rax\n"                                                           \
  "mov %rsp, %rsi\n"                                                           \
  "mov %rdx, %rsp\n"                                                           \
  "call *%rax\n"                                                               \
  "leave\n"                                                                    \
  ".cfi_def_cfa %rsp, 8\n"                                                     \
  "ret\n"

#define OMPXRAY_FORWARD(Choose)                                                \
  ".irp saved, rax, rdi, rsi, rdx, rcx, r8, r9\n"                              \
  "push %\\saved\n"                                                            \
  ".cfi_adjust_cfa_offset 8\n"                                                 \
  ".endr\n"                                                                    \
  "call " #Choose "\n"                                                         \
  "mov %rax, %r11\n"                                                           \
  ".irp saved, r9, r8, rcx, rdx, rsi, rdi, rax\n"                              \
  "pop %\\saved\n"                                                             \
  ".cfi_adjust_cfa_offset -8\n"                                                \
  ".endr\n"                                                                    \
  "jmp *%r11\n"
