// The program's handler has a small stack of its own, as those of Catch2 and
// Python have. The report is whole, and the handler still runs on that stack.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %status 42 %ompxray %t 2>&1 | %check
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { Guard = 1 << 20, Size = 32 << 10 };

static void ownHandler(int number) {
  stack_t current;
  sigaltstack(NULL, &current);
  _exit(current.ss_flags & SS_ONSTACK ? 42 : number);
}

__attribute__((noinline)) static void fill(int *cells) {
#pragma omp target is_device_ptr(cells) // @launch
  cells[0] = 1;
}

int main(int argc, char **argv) {
  char *memory =
      mmap(NULL, Guard + Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + Guard, Size, PROT_READ | PROT_WRITE);
  sigaltstack(&(stack_t){.ss_sp = memory + Guard, .ss_size = Size}, NULL);
  const struct sigaction action = {.sa_handler = ownHandler,
                                   .sa_flags = SA_ONSTACK};
  sigaction(SIGSEGV, &action, NULL);
  sigaction(SIGABRT, &action, NULL);
  fill((int *)argv[argc]); // @call
}

// CHECK: ompxray: error: {{.*}} while a kernel ran [kernel-fault]
// CHECK: launched on device 0 ({{.+}}) at @launch in fill
// CHECK-NEXT: called from main at @call
// CHECK: ompxray: 1 error in 1 launch
