// Functions that a copy would change keep their results with races=on, and the
// summary names those whose races are then not checked.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -DOVERRIDE -c -o %t.o
// RUN: %rebuild %cc %s -O2 -DOVERRIDDEN %t.o -o %t.O2
// RUN: %ompxray --races=on %t.O0 2>&1 | %check
// RUN: %ompxray --races=on %t.O2 2>&1 | %check
// RUN: %ompxray --races=off %t.O2 2>&1 | %clean
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>

#ifdef __aarch64__
#define JUMP "b "
#else
#define JUMP "jmp "
#endif

#pragma omp declare target
#ifdef OVERRIDE
int version(void) { return 2; }
#else
__attribute__((weak)) int version(void) { return 1; }

static int byTable(int op) {
  static const void *const labels[] = {&&one, &&two};
  goto *labels[op];
one:
  return 1;
two:
  return 2;
}

// clang 19 gets this wrong when it optimizes.
__attribute__((optnone, noinline)) int byDifference(int op) {
  static const int offsets[] = {&&one - &&one, &&two - &&one};
  volatile int result = 0;
  goto *(&&one + offsets[op]);
one:
  result = -1;
two:
  return result + 2;
}

static int withLabel(void) {
  __asm__ volatile(JUMP "only_once\nonly_once:");
  return 3;
}

static int withAsmGoto(void) {
  __asm__ goto(JUMP "%l0" : : : : taken);
  return 0;
taken:
  return 4;
}

static long countDown(long left);
static long (*volatile next)(long) = countDown;
static long countDown(long left) {
  if (!left)
    return 5;
  __attribute__((musttail)) return next(left - 1);
}

static int withJump(void) {
  jmp_buf back;
  static int calls;
  if (setjmp(back))
    return ++calls;
  longjmp(back, 1);
}

struct wide {
  long parts[5];
};
static struct wide shifted(struct wide from) {
  from.parts[4] += 1;
  return from;
}
static struct wide (*volatile shift)(struct wide) = shifted;

static int isShifted(struct wide (*function)(struct wide)) {
  return function == shifted;
}

static void store(int *into, ...) {
  va_list rest;
  va_start(rest, into);
  *into = va_arg(rest, int);
  va_end(rest);
}
#endif
#pragma omp end declare target

#ifndef OVERRIDE
int main(void) {
  int got[4] = {0};
  // CHECK-DAG: not checked: races in the rest of some kernels: they call byTable
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 4; i++)
    got[i] = byTable(i % 2);
  assert(got[0] == 1 && got[3] == 2);
  // CHECK-DAG: they call byDifference in a way
#pragma omp target
  got[0] = byDifference(got[0]);
  // CHECK-DAG: they call withLabel
#pragma omp target
  got[1] = withLabel();
  // CHECK-DAG: they call countDown
#pragma omp target
  got[2] = next(1 << 22);
  // CHECK-DAG: they call a part of their region
#pragma omp target
  {
    static const void *const labels[] = {&&keep, &&set};
    goto *labels[got[0] - 1];
  set:
    got[3] = 6;
  keep:;
  }
  assert(got[0] == 2 && got[1] == 3 && got[2] == 5 && got[3] == 6);

#pragma omp target
  {
    const struct wide before = {{0, 0, 0, 0, 7}}, after = shift(before);
    got[0] = withAsmGoto() + withJump();
    got[1] = withJump();
    got[2] = after.parts[4] + before.parts[4] + isShifted(shift);
    store(&got[3], version());
  }
#ifdef OVERRIDDEN
  assert(got[3] == 2);
#endif
  assert(got[0] == 5 && got[1] == 2 && got[2] == 16);
  // CHECK-DAG: ompxray: no errors or warnings in 6 launches
}
#endif
