// What Processor.h asks for, on aarch64.
#pragma once

#include "support/Address.h"

#include <csignal>
#include <cstring>
#include <ucontext.h>

namespace ompxray {

inline constexpr const char *ProcessorName = "aarch64";

inline constexpr unsigned FramePointerRegister = 29, StackPointerRegister = 31;
inline constexpr int PreservedRegisters[] = {19, 20, 21, 22, 23, 24,
                                             25, 26, 27, 28, 29};

inline constexpr int TrapSignal = SIGTRAP;
inline constexpr bool CanUnwindLibomp = false;

inline void pauseBriefly() { asm volatile("yield"); }

inline Address interruptedInstruction(const ucontext_t &Context) {
  return Context.uc_mcontext.pc;
}

/// Linux appends records to the registers, and one has the fault's syndrome.
inline bool faultWasWrite(const ucontext_t &Context) {
  constexpr std::uint64_t WriteBit = 1 << 6;
  const auto &Records = Context.uc_mcontext.__reserved;
  esr_context Next{};
  for (std::size_t At = 0; At + sizeof Next <= sizeof Records;
       At += Next.head.size) {
    std::memcpy(&Next, Records + At, sizeof Next);
    if (Next.head.magic == ESR_MAGIC || !Next.head.size)
      break;
  }
  return Next.head.magic == ESR_MAGIC && (Next.esr & WriteBit) != 0;
}

/// The frame pointer points to the caller's, which the return address follows.
/// Linux's compilers keep one in each function that calls another, unless they
/// are told not to.
inline Address returnSlotOf(AddressRange Frame, Address FramePointer) {
  return Frame.contains({FramePointer, 2 * sizeof(Address)})
             ? FramePointer + sizeof(Address)
             : 0;
}

} // namespace ompxray

// clang takes the frame pointer for the other.
#if __has_builtin(__builtin_sponentry)
#define OMPXRAY_CALLERS_STACK_POINTER __builtin_sponentry()
#else
#define OMPXRAY_CALLERS_STACK_POINTER __builtin_dwarf_cfa()
#endif

#define OMPXRAY_PUSH_FRAME(Size)                                               \
  "stp x29, x30, [sp, -" #Size "]!\n"                                          \
  ".cfi_def_cfa_offset " #Size "\n"                                            \
  ".cfi_offset x29, -" #Size "\n"                                              \
  ".cfi_offset x30, 8 - " #Size "\n"                                           \
  "mov x29, sp\n"                                                              \
  ".cfi_def_cfa_register x29\n"

#define OMPXRAY_POP_FRAME(Size)                                                \
  "mov sp, x29\n"                                                              \
  ".cfi_def_cfa_register sp\n"                                                 \
  "ldp x29, x30, [sp], " #Size "\n"                                            \
  ".cfi_def_cfa_offset 0\n"                                                    \
  ".cfi_restore x29\n"                                                         \
  ".cfi_restore x30\n"

// clang-format off
#define OMPXRAY_CALL_ON_STACK                                                  \
  OMPXRAY_PUSH_FRAME(16)                                                       \
  "mov x16, x1\n"                                                              \
  "mov x1, sp\n"                                                               \
  "mov sp, x2\n"                                                               \
  "blr x16\n"                                                                  \
  OMPXRAY_POP_FRAME(16)                                                        \
  "ret\n"

// The hint is "bti c", which lets a branch land here if that is enforced.
#define OMPXRAY_FORWARD(Choose)                                                \
  "hint 34\n"                                                                  \
  OMPXRAY_PUSH_FRAME(80)                                                       \
  "stp x0, x1, [sp, 16]\n"                                                     \
  "stp x2, x3, [sp, 32]\n"                                                     \
  "stp x4, x5, [sp, 48]\n"                                                     \
  "stp x6, x7, [sp, 64]\n"                                                     \
  "bl " #Choose "\n"                                                           \
  "mov x16, x0\n"                                                              \
  "ldp x0, x1, [sp, 16]\n"                                                     \
  "ldp x2, x3, [sp, 32]\n"                                                     \
  "ldp x4, x5, [sp, 48]\n"                                                     \
  "ldp x6, x7, [sp, 64]\n"                                                     \
  OMPXRAY_POP_FRAME(80)                                                        \
  "br x16\n"
// clang-format on
