// Each device has its own table, and an empty one says so.
// REQUIRES: cpu
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t | %check
#include <ompxray.h>

int main(void) {
  double left[8] = {0}, right[4] = {0};
#pragma omp target enter data device(0) map(to : left)  // @left
#pragma omp target enter data device(2) map(to : right) // @right
  ompx_fdump_mapping_tables(stdout, OMPX_ALL_DEVICES, OMPX_FORMAT_TEXT);
  // CHECK: device 0 (CPU): 1 mapping, 64 bytes
  // CHECK-NEXT: host target bytes refs hold name
  // CHECK-NEXT: 0x{{[0-9a-f]+}} 0x{{[0-9a-f]+}} 64 1 0 left, mapped at @left
  // CHECK-NEXT: device 1 (CPU): mapping table is empty
  // CHECK-NEXT: device 2 (CPU): 1 mapping, 32 bytes
  // CHECK-NEXT: host
  // CHECK-NEXT: [[RIGHT:0x.* 32 1 0 right, mapped at @right]]
  // CHECK-NEXT: device 3 (CPU): mapping table is empty

#pragma omp target exit data device(0) map(release : left)
  ompx_fdump_mapping_tables(stdout, OMPX_ALL_DEVICES, OMPX_FORMAT_TEXT);
  // CHECK-NEXT: device 0 (CPU): mapping table is empty
  // CHECK-NEXT: device 1 (CPU): mapping table is empty
  // CHECK-NEXT: device 2 (CPU): 1 mapping, 32 bytes
  // CHECK-NEXT: host
  // CHECK-NEXT: [[RIGHT]]
  // CHECK-NEXT: device 3 (CPU): mapping table is empty

  ompx_fdump_mapping_tables(stdout, 1, OMPX_FORMAT_TEXT);
  // CHECK-NEXT: device 1 (CPU): mapping table is empty
  // CHECK-NOT: device
#pragma omp target exit data device(2) map(release : right)
}
