// ompxray starts no thread, and makes no CUDA context of its own.
// RUN: %build clang-19 %s -I%root/include %link-ompxray -o %t
// RUN: %ompxray %t | FileCheck %s
#include <dirent.h>
#include <dlfcn.h>
#include <ompxray.h>
#include <stdio.h>

int main(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  ompx_symbol_t symbol = {sizeof symbol};
  ompx_symbolize_device_address(&symbol, 0, &symbol);
  ompx_fdump_mapping_tables(stdout, OMPX_ALL_DEVICES, OMPX_FORMAT_TEXT);

  int threads = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *task; (task = readdir(tasks));)
    threads += task->d_name[0] != '.';
  // CHECK: threads: 1
  printf("threads: %d\n", threads);

  unsigned flags = 0;
  int active = 0;
  if (driver) {
    ((int (*)(unsigned))dlsym(driver, "cuInit"))(0);
    ompx_symbolize_device_address(&symbol, 0, &symbol);
    ((int (*)(int, unsigned *, int *))dlsym(
        driver, "cuDevicePrimaryCtxGetState"))(0, &flags, &active);
  }
  // CHECK: contexts: 0
  printf("contexts: %d\n", active);
}
