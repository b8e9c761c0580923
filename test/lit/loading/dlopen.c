// Offload code that arrives through dlopen, leaves, and comes again.
// RUN: %cc %s -DPLUGIN -shared -fPIC -o %t.so
// RUN: %build %clang %s -o %t
// RUN: %ompxray %t %t.so local 2>&1 | %check
// RUN: %ompxray %t %t.so global 2>&1 | %check
// RUN: %cc %s -DPLUGIN -shared -fPIC %link-ompxray -o %t.linked.so
// RUN: %t %t.linked.so local 2>&1 | %check
// CHECK: stray = 0x
// CHECK-NEXT: at @launch in work
// CHECK: ompxray: 1 warning in 2 launches
#ifdef PLUGIN
#include "guard.h"

int work(void) {
  int use = usePointers, ran = 0, storage[8] = {0}, *stray = storage + 4;
#pragma omp target map(from : ran) // @launch
  ran = use ? *stray : 1;
  return ran;
}
#else
#include <dlfcn.h>

int main(int argc, char **argv) {
  int scope = argv[argc - 1][0] == 'g' ? RTLD_GLOBAL : RTLD_LOCAL, ran = 0;
  for (int round = 0; round < 2; round++) {
    void *plugin = dlopen(argv[1], RTLD_NOW | scope);
    ran += ((int (*)(void))dlsym(plugin, "work"))();
    dlclose(plugin);
  }
  return ran != 2;
}
#endif
