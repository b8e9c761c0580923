// A thread's stack is the kernel's memory. The crash report and gdb see its
// frames.
// REQUIRES: cpu && !sanitized
// RUN: %rebuild %cc %s -O0 -o %t
// RUN: %t 2>&1 | %clean
// RUN: %status 139 %t crash 2>&1 | %check
// RUN: %if !emulated %{ %gdb -ex 'break sumOf if count == 5' -ex run -ex backtrace %t 2>&1 | %check --check-prefix=GDB %}
#include <omp.h>

#ifdef __aarch64__
#define STORE_AT_8 "mov x9, 8\nstr wzr, [x9]"
#else
#define STORE_AT_8 "movl $0, 8"
#endif

#pragma omp declare target
static int sumOf(const int *values, int count, int crashes) {
  if (crashes && count == 5)
    __asm__ volatile(STORE_AT_8 ::: "memory"); // @crash
  return values[0] + values[count];
}
#pragma omp end declare target

// CHECK: error: the program crashed while a kernel ran [kernel-fault]
// CHECK: The instruction is at @crash, in sumOf
// CHECK: launched on device 0 (CPU) at @launch
// GDB: #0 {{.*}}sumOf{{.*}}fibers.c
// GDB-NEXT: #1 {{.*}} at @call
// GDB-NOT: corrupt
int main(int argc, char **argv) {
  int total = 0;
#pragma omp target parallel num_threads(8) reduction(+ : total) // @launch
  {
    const int own[8] = {1, 1, 1, 1, 1, 1, 1, 1};
#pragma omp barrier
    total += sumOf(own, omp_get_thread_num(), argc > 1); // @call
  }
  return total != 16;
}
