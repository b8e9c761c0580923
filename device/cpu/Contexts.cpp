// A context is a stack pointer, above which lie the registers that a call
// preserves.
#include "Contexts.h"

// clang-format off
#if defined(__x86_64__)

#define OMPXRAY_SAVE                                                           \
  ".cfi_undefined %rip\n"                                                      \
  ".irp kept, rbp, rbx, r12, r13, r14, r15\n"                                  \
  "push %\\kept\n"                                                             \
  ".endr\n"                                                                    \
  "mov %rsp, (%rdi)\n"                                                         \
  "mov %rsi, %rsp\n"
#define OMPXRAY_RESTORE                                                        \
  ".irp kept, r15, r14, r13, r12, rbx, rbp\n"                                  \
  "pop %\\kept\n"                                                              \
  ".endr\n"                                                                    \
  "ret\n"
#define OMPXRAY_ENTER                                                          \
  "xor %ebp, %ebp\n"                                                           \
  "mov %rcx, %rdi\n"                                                           \
  "call *%rdx\n"                                                               \
  "ud2\n"

#elif defined(__aarch64__)

#define OMPXRAY_EACH_PAIR(Move)                                                \
  #Move " x19, x20, [sp]\n"                                                    \
  #Move " x21, x22, [sp, 16]\n"                                                \
  #Move " x23, x24, [sp, 32]\n"                                                \
  #Move " x25, x26, [sp, 48]\n"                                                \
  #Move " x27, x28, [sp, 64]\n"                                                \
  #Move " x29, x30, [sp, 80]\n"                                                \
  #Move " d8, d9, [sp, 96]\n"                                                  \
  #Move " d10, d11, [sp, 112]\n"                                               \
  #Move " d12, d13, [sp, 128]\n"                                               \
  #Move " d14, d15, [sp, 144]\n"
#define OMPXRAY_SAVE                                                           \
  ".cfi_undefined x30\n"                                                       \
  "sub sp, sp, 160\n"                                                          \
  OMPXRAY_EACH_PAIR(stp)                                                       \
  "mov x9, sp\n"                                                               \
  "str x9, [x0]\n"                                                             \
  "mov sp, x1\n"
#define OMPXRAY_RESTORE                                                        \
  OMPXRAY_EACH_PAIR(ldp)                                                       \
  "add sp, sp, 160\n"                                                          \
  "ret\n"
#define OMPXRAY_ENTER                                                          \
  "mov x29, 0\n"                                                               \
  "mov x0, x3\n"                                                               \
  "blr x2\n"                                                                   \
  "brk 0\n"

#endif

#define OMPXRAY_SWITCH(Name, Rest)                                             \
  asm(".pushsection .text\n"                                                   \
      ".p2align 4\n"                                                           \
      ".globl " #Name "\n"                                                     \
      ".hidden " #Name "\n"                                                    \
      ".type " #Name ", @function\n"                                           \
      #Name ":\n"                                                              \
      ".cfi_startproc\n"                                                       \
      OMPXRAY_SAVE                                                             \
      Rest                                                                     \
      ".cfi_endproc\n"                                                         \
      ".size " #Name ", . - " #Name "\n"                                       \
      ".popsection\n")
// clang-format on

OMPXRAY_SWITCH(__ompxray_resume_context, OMPXRAY_RESTORE);
OMPXRAY_SWITCH(__ompxray_start_context, OMPXRAY_ENTER);
