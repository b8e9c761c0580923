// After a fault the last lines name the kernel and its suspects, notes too.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: env KMP_TEAMS_THREAD_LIMIT=2 %status %if cpu %{139%} %else %{134%} %ompxray --json=%t.json %t 2>&1 | %check %if cpu %{--check-prefixes=CHECK,cpu%}
// RUN: %json %t.json | %check --check-prefix=JSON
// RUN: %status 42 %ompxray %t handler 2>&1 | %check --check-prefix=HANDLER
// RUN: %ompxray %t.fixed 2>&1 | grep -v "in place of 1 x 8" | %clean
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void ownHandler(int number) {
  write(STDERR_FILENO, "own handler\n", 12);
  _exit(number ? 42 : 1);
}

int main(int argc, char **argv) {
  if (argc > 1 && argv[1]) {
    signal(SIGSEGV, ownHandler);
    signal(SIGABRT, ownHandler);
  }
  int *cells = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#ifdef FIXED
  int n = 64;
#else
  // A length that is wrongly 0 is only a note. This address faults everywhere.
  int n = 0;
  cells = (int *)0x123450000;
#endif
#pragma omp target teams distribute parallel for num_threads(8)                \
    map(tofrom : cells[0 : n]) // @launch
  for (int i = 0; i < 64; i++)
    cells[i] = i; // @store
}

// CHECK-NOT: ompxray: {{note|warning}}
// CHECK: ompxray: error: {{.*}} while a kernel ran [kernel-fault]
// CHECK-NEXT: {{SIGSEGV at address 0x123450...|SIGABRT}} in the target region in main at @launch
// cpu-NEXT: The instruction is at @store
// CHECK-NEXT: launched on device 0 ({{.+}}) at @launch in main
// cpu-NEXT: It asked for 1 team of 8 threads, and got 1 team of 2 threads.
// CHECK-NEXT: Suspect pointers
// CHECK-NEXT: note: cells[0:n] = 0x123450000
// CHECK-NEXT: fix: map all that cells points to
// CHECK-NEXT: ompxray: 1 error in 1 launch
// JSON: kind=kernel-fault severity=error variable=cells[0:n] {{.*}} location=@launch
// JSON-NEXT: type=summary launches=1 errors=1
// HANDLER: [kernel-fault]
// HANDLER: own handler
