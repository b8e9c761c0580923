// By default, the launcher fails a run in which kernels ran and none was
// checked, and no other.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %cc %s %link-ompxray -o %t.linked
// RUN: %build env -u CPATH -u LIBRARY_PATH gcc -fopenmp -foffload=disable %s -o %t.gcc
// RUN: %build env -u CPATH -u LIBRARY_PATH gcc -fopenacc -foffload=disable %s -o %t.acc
// RUN: %cc %s -Dmain=run -shared -fPIC -o %t.so
// RUN: %build clang-19 %s -DLOADER -o %t.loader
//
// RUN: %ompxray --json=%t.checked %t kernel 2>&1 | %clean
// RUN: env OMP_TOOL=disabled %status 66 %ompxray --json=%t.unchecked %t kernel 2>&1 | FileCheck %s
// RUN: env OMP_TARGET_OFFLOAD=disabled %status 66 %ompxray %t.gcc kernel 2>&1 | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=host %status 66 %ompxray %t.acc kernel 2>&1 | FileCheck %s
// The packages of LLVM 23 need a newer glibc than the loader has.
// RUN: %if before-llvm23 %{ %status 66 %ompxray %t.loader %t.so 2>&1 | FileCheck %s %}
// RUN: %status 66 %ompxray sh -ec 'OMP_TARGET_OFFLOAD=disabled %t kernel; true' 2>&1 | FileCheck %s
// CHECK: ompxray: NO LAUNCH WAS CHECKED: 1 launch went unchecked
// CHECK-NEXT: ompxray: failing, as fail-unchecked asks: no launch was checked
//
// RUN: for program in %t %t.gcc %t.acc; do OMP_TOOL=disabled %ompxray --json=%t.none $program || exit 1; done
// RUN: %ompxray sh -ec 'ACC_DEVICE_TYPE=host %t.acc kernel; %t kernel; true'
// RUN: env ACC_DEVICE_TYPE=host %ompxray --fail-unchecked=off %t.acc kernel
// RUN: env OMP_TOOL=disabled %t.linked kernel
//
// RUN: %status 66 %report %t.unchecked
// RUN: %report %t.unchecked %t.checked && %report %t.none && %report --fail-unchecked=off %t.unchecked
#ifdef LOADER
#include <dlfcn.h>

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND);
  return ((int (*)(int, char **))dlsym(library, "run"))(argc, argv);
}
#else
int main(int argc, char **argv) {
  int cells[8];
  // With its if clause false, a region is no kernel.
#ifdef _OPENACC
#pragma acc parallel loop if (argc > 1) copyout(cells) num_gangs(argc) async(1)
#else
#pragma omp target if (argc > 1) map(from : cells)
#endif
  for (int i = 0; i < 8; i++)
    cells[i] = i;
#ifdef _OPENACC
#pragma acc wait
#endif
  return cells[7] != 7;
}
#endif
