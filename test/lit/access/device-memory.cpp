// The host uses a device address. On a GPU that crashes, and is explained with
// or without a rebuild.
// RUN: %rebuild %cxx %s -o %t
// RUN: %cxx %s -o %t.plain
// RUN: %t 2>&1 | %clean
// RUN: %status any %t read 2>&1 | %check --check-prefix=READ
// RUN: %status any %t write 2>&1 | %check --check-prefix=WRITE
// RUN: %if gpu %{ %status any %ompxray %t.plain read 2>&1 | %check --check-prefix=READ %}
// READ: error: host reads device memory [device-memory-access]
// READ-NEXT: the host reads {{view\[3\]|byte 24 of view}} at @read in main
// READ-NEXT: 24 bytes into a block of 64 bytes from omp_target_alloc at @allocated
// READ: fix: copy the data from the device with omp_target_memcpy
// WRITE: error: host writes device memory [device-memory-access]
// WRITE-NEXT: the host writes {{cells\[2\]|byte 16 of cells}} at @written
// WRITE-NEXT: the device copy of cells[0:8]
// WRITE: fix: use the host's address here
#include <omp.h>

extern "C" void *llvm_omp_target_alloc_shared(size_t,
                                              int); // NOLINT: LLVM's name

struct View {
  double *cells = static_cast<double *>(omp_target_alloc(64, 0)); // @allocated
  double *data() const { return cells; }
};

int main(int count, char **words) {
  const char mistake = count > 1 ? words[1][0] : ' ';
  const View view;
  double *block = view.data(), first = 0, storage[8] = {}, *cells = storage;
#pragma omp target is_device_ptr(block)
  block[3] = 5;
  if (mistake == 'r')
    first = view.data()[3]; // @read
  else
    omp_target_memcpy(&first, block, sizeof first, 0, 24,
                      omp_get_initial_device(), 0);
  omp_target_free(block, 0);

#pragma omp target data map(cells[0 : 8]) use_device_ptr(cells)
  if (mistake == 'w')
    cells[2] = 1; // @written

  auto *managed = static_cast<double *>(llvm_omp_target_alloc_shared(64, 0));
  managed[1] = first;
  return managed[1] != 5;
}
