#include "runtime/SignalStack.h"

#include "support/Address.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ompxray {
namespace {

/// Not swapcontext(), at which an unwinder would stop.
[[gnu::naked, gnu::noinline]] void
callOnStack(void * /*Data*/, void (* /*Run*/)(void *), Address /*Top*/) {
  asm("push %rbp\n"
      ".cfi_def_cfa_offset 16\n"
      ".cfi_offset %rbp, -16\n"
      "mov %rsp, %rbp\n"
      ".cfi_def_cfa_register %rbp\n"
      "mov %rdx, %rsp\n"
      "call *%rsi\n"
      "leave\n"
      ".cfi_def_cfa %rsp, 8\n"
      "ret\n");
}

struct Call {
  void (*Run)(void *);
  void *Data;
};

/// The kernel would put another signal's frame over the one that we have left.
void runWithoutSignalStack(void *Wanted) {
  const stack_t None{.ss_flags = SS_DISABLE};
  stack_t Programs{};
  sigaltstack(&None, &Programs);
  static_cast<Call *>(Wanted)->Run(static_cast<Call *>(Wanted)->Data);
  Programs.ss_flags &= ~SS_ONSTACK;
  sigaltstack(&Programs, nullptr);
}

} // namespace

void runOffSignalStack(void (*Run)(void *), void *Data) {
  constexpr std::size_t Size = 4 << 20;
  stack_t Current{};
  sigaltstack(nullptr, &Current);
  if (!(Current.ss_flags & SS_ONSTACK))
    return Run(Data);
  // The system calls, since we wrap both functions.
  const Address Stack = syscall(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (pointerTo(Stack) == MAP_FAILED)
    return;
  Call Wanted{Run, Data};
  callOnStack(&Wanted, runWithoutSignalStack, Stack + Size);
  syscall(SYS_munmap, Stack, Size);
}

} // namespace ompxray
