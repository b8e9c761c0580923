// Clauses that silently do nothing, and mappings that are never released.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray --show=note %t 2>&1 | %check
// RUN: %ompxray --show=note %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray
// FIXED: ompxray: no errors or warnings in 1 launch{{$}}

#ifdef FIXED
static int fixed = 1;
#else
static int fixed = 0;
#endif

static double pool[3][16];

int main(void) {
  double *spectrum = pool[0];
#pragma omp target enter data map(alloc : spectrum[0 : 16]) // @enter
#pragma omp target
  spectrum[0] = 1;
#pragma omp target exit data map(                                              \
        delete : spectrum[0 : 16]) if (!fixed)   // @delete
#pragma omp target update from(spectrum[0 : 16]) // @update
  // CHECK: warning: update of data that is not mapped [update-unmapped]
  // CHECK-NEXT: spectrum[0:16] is 128 bytes
  // CHECK-NEXT: at @update in main
  // CHECK: mapped at @enter and unmapped at @delete.
#pragma omp target exit data map(from : spectrum[0 : 16])
  // CHECK: warning: release of data that is not mapped [release-unmapped]
  // CHECK: nothing is copied
#pragma omp target exit data map(release : spectrum[0 : 16]) if (!fixed)
  // CHECK: note: release of data that is not mapped [release-unmapped]

  for (int block = 0; block < 3; block++) {
    double *slopes = pool[block];
#pragma omp target enter data map(to : slopes[0 : 8]) // @leak
#pragma omp target update to(slopes[0 : fixed ? 8 : 9])
#pragma omp target exit data map(release : slopes[0 : 8]) if (fixed)
  }
  // CHECK: [update-unmapped]
  // CHECK: Only its bytes 0 to 63 are in slopes[0:8]
  // CHECK: note: data is still mapped at exit [leaked-mapping]
  // CHECK-NEXT: 3 mappings of slopes[0:8], 192 bytes in all, made at @leak
  // CHECK: ompxray: 3 warnings in 1 launch (2 notes)
}
