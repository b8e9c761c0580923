// A section that runs into a mapped neighbour is an overrun, whichever of the
// two is mapped first. Release 1.0 had another kind for it, which still
// suppresses it.
// AddressSanitizer would stop the runtime's own copy of the section.
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %ompxray %t none 2>&1 | %clean
// RUN: %status any %ompxray %t later 2>&1 | FileCheck %s --check-prefixes=CHECK,LATER
// RUN: %status any %ompxray %t earlier 2>&1 | FileCheck %s
// CHECK: error: section runs outside its object [map-overruns-object]
// CHECK-NEXT: low[0:length] is
// LATER: It overlaps high[0:64] (64 bytes), mapped at {{.*}}, so the runtime aborts.
// CHECK-NOT: no kernel launch was seen
// CHECK: ompxray: 1 error in 1 launch
// RUN: echo 'map-extends-mapping variable="low[0:length]"' > %t.supp
// RUN: %status any %ompxray --suppressions=%t.supp %t later 2>&1 | grep '(1 suppressed'
#include <stdlib.h>

int main(int argc, char **argv) {
  char *one = calloc(64, 1), *two = calloc(64, 1);
  char *low = one < two ? one : two, *high = one < two ? two : one;
  const long length = argv[1][0] == 'n' ? 64 : high - low + 8;
  if (argv[1][0] == 'e') {
#pragma omp target data map(to : low[0 : length])
#pragma omp target map(to : high[0 : 64])
    high[0] = low[0];
  } else {
#pragma omp target data map(to : high[0 : 64])
#pragma omp target map(to : low[0 : length])
    low[0] = high[0];
  }
  free(one);
  free(two);
}
