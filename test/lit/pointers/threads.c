// Many threads map shared and private data, with and without nowait.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// CHECK: 0 mappings are left
// CHECK: ompxray: no errors or warnings in 1600 launches{{$}}
#include <omp.h>
#include <ompxray.h>

static int table[64] = {1};

int main(void) {
  int wrong = 0, devices = omp_get_num_devices();
#pragma omp parallel for num_threads(8) reduction(+ : wrong)
  for (int round = 0; round < 800; round++) {
    int storage[16] = {0}, *own = storage, *shared = table;
    int d = round % devices;
#pragma omp target data device(d) map(to : shared[0 : 64])
    {
#pragma omp target enter data device(d) map(to : own[0 : 16])                  \
    nowait depend(out : own[0])
#pragma omp target device(d) nowait depend(inout : own[0])
      own[0] += shared != NULL;
#pragma omp target exit data device(d) map(from : own[0 : 16])                 \
    nowait depend(inout : own[0])
#pragma omp taskwait
    }
#pragma omp target device(d) map(to : shared[0 : 64]) map(tofrom : own[0 : 16])
    own[0] += shared != NULL;
    wrong += own[0] != 2 || ompx_get_mappings(d, NULL, 0) < 0;
  }
  fprintf(stderr, "%d mappings are left\n",
          ompx_get_mappings(OMPX_ALL_DEVICES, NULL, 0));
  return wrong;
}
