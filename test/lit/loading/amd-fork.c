// AMD's map bits and reduction arguments cause no finding and hide none,
// whether or not the runtime shows itself to be that fork. This runs on a test
// double.
// REQUIRES: cpu && llvm22
// DEFINE: %{mode} =
// DEFINE: %{make} = clang-19 %{mode} -O1 -fPIC %S/../Inputs/amd_fork_double.c
// DEFINE: %{link} = %t.o %t.lib/libomptarget.so.22.double -Wl,--wrap=__tgt_target_kernel
// DEFINE: %{runtime} = -DRUNTIME -shared -Wl,--no-as-needed -lomptarget -Wl,-rpath,/usr/lib/llvm-22/lib
// RUN: rm -rf %t.lib && mkdir %t.lib
// RUN: %{make} -c -o %t.o && %{make} %{runtime} -o %t.lib/libomptarget.so.22.double
// RUN: %cc %s %{link} -o %t
// RUN: %ompxray --show=note %t 2>&1 | grep -v "never ran" | %clean
// RUN: %ompxray %t bug 2>&1 | FileCheck %s
// REDEFINE: %{mode} = -DANNOUNCED
// RUN: %{make} -c -o %t.o && %{make} %{runtime} -o %t.lib/libomptarget.so.22.double
// RUN: %cc %s %{link} -o %t
// RUN: %ompxray --show=note %t 2>&1 | grep -v "never ran" | %clean
// RUN: %ompxray %t bug 2>&1 | FileCheck %s
// CHECK: warning: kernel receives a host pointer [unmapped-member]
// CHECK-NEXT: box.flag = 0x
// CHECK: ompxray: 1 warning in 2 launches
#include <stdlib.h>

int main(int count, char **words) {
  (void)words;
  int *flag = calloc(1, sizeof *flag);
  struct {
    int *flag;
  } box = {flag};
#pragma omp target map(to : box) map(box.flag[0 : 1])
  *box.flag = 1;
  if (count > 1) {
#pragma omp target map(to : box)
    *box.flag = 1;
  }
  const int status = *flag != 1;
  free(flag);
  return status;
}
