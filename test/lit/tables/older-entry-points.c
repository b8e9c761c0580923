// The runtime's older entry points, which earlier compilers call, are seen too.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t 2>&1 | FileCheck %s
#include <ompxray.h>

// NOLINTBEGIN: the runtime's names
void __tgt_target_data_begin(int64_t, int32_t, void **, void **, int64_t *,
                             int64_t *);
void __tgt_target_data_end(int64_t, int32_t, void **, void **, int64_t *,
                           int64_t *);
// NOLINTEND

int main(void) {
  int data[4] = {0};
  void *begin = data;
  int64_t size = sizeof data, toFrom = 3;
  __tgt_target_data_begin(0, 1, &begin, &begin, &size, &toFrom);
  ompx_fdump_mapping_tables(stderr, 0, OMPX_FORMAT_TEXT);
  // CHECK: 1 mapping, 16 bytes
#pragma omp target
  data[0] = 1;
  __tgt_target_data_end(0, 1, &begin, &begin, &size, &toFrom);
  ompx_fdump_mapping_tables(stderr, 0, OMPX_FORMAT_TEXT);
  // CHECK: mapping table is empty
  // CHECK: no errors or warnings in 1 launch
  return data[0] != 1;
}
