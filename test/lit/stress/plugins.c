// Two plugins take turns at the same addresses, in a program with offload code
// of its own. Each keeps its own names, and a dump after dlclose still has
// them. libomptarget 21 itself crashes at the exit of such a program.
// UNSUPPORTED: llvm21
// RUN: %cc %s -DPLUGIN=first -shared -fPIC -o %t.first.so
// RUN: %cc %s -DPLUGIN=second -shared -fPIC -o %t.second.so
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t %t.first.so %t.second.so 2>&1 | FileCheck %s
// CHECK: first = 0x
// CHECK: second = 0x
// CHECK: kept[0:4], mapped at
// CHECK: 20 times: first
// CHECK: 20 times: second
// CHECK: 2 warnings in 41 launches
#ifdef PLUGIN
#include "guard.h"

void work(int *kept) {
  int use = usePointers, storage[8] = {0}, *PLUGIN = storage + 4;
#pragma omp target enter data map(to : kept[0 : 4])
#pragma omp target
  if (use)
    *PLUGIN = 1;
}
#else
#include <dlfcn.h>
#include <ompxray.h>

int main(int argc, char **argv) {
  static int cells[4];
  for (int round = 0; round < 40; round++) {
    void *plugin = dlopen(argv[1 + round % 2], RTLD_NOW);
    ((void (*)(int *))dlsym(plugin, "work"))(cells);
    dlclose(plugin);
  }
#pragma omp target
  cells[0] = 1;
  return ompx_fdump_mapping_tables(stderr, 0, OMPX_FORMAT_TEXT);
}
#endif
