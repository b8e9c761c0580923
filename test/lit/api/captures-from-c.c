// In C, the object's type is found through the variable's name.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t 2>&1 | FileCheck %s
// RUN: %cc %s -std=c99 -Wall -Wextra -Werror -DOMPXRAY_DISABLE -o %t.disabled
#include <ompxray.h>
#include <stdlib.h>

struct series {
  int count;
  float *samples;
};

__attribute__((noinline)) static void check(const struct series *given) {
  fprintf(stderr, "%d found\n",
          ompx_validate_captures(given, sizeof *given, "given",
                                 OMPX_DEFAULT_DEVICE, NULL, NULL));
}

int main(void) {
  struct series s = {0, NULL};
#pragma omp target map(tofrom : s)
  s.count = 4;
  check(&s);
  // CHECK: 0 found
  s.samples = malloc(16);
  check(&s);
  // CHECK: given.samples = 0x{{.*}} (float *)
  // CHECK: 1 found
  ompx_print_captures(stderr, &s, sizeof s, "s", 0);
  // CHECK: s is series, 16 bytes
  // CHECK-NEXT: ok: s.count = 4 (int)
  free(s.samples);
  return ompx_validate_captures(NULL, 8, "s", 0, NULL, NULL) !=
         OMPX_ERROR_INVALID_ARGUMENT;
}
