// When nothing can be checked, the summary says so, and why.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: env OMP_TARGET_OFFLOAD=disabled %status 66 %ompxray %t 2>&1 | FileCheck %s --check-prefixes=DISABLED,LOUD
// DISABLED: not checked: launches that ran on the host: OMP_TARGET_OFFLOAD is disabled
// RUN: env OMP_DEFAULT_DEVICE=4 %status 66 %ompxray %t 2>&1 | FileCheck %s --check-prefixes=FALLBACK,LOUD
// FALLBACK: not checked: launches that ran on the host: host fallback
// RUN: env OMP_TOOL=disabled %status 66 %ompxray --json=%t.json %t 2>&1 | FileCheck %s --check-prefixes=OMPT,LOUD
// OMPT: ALL CHECKS ARE OFF: OMP_TOOL is disabled
// RUN: %json %t.json | FileCheck %s --check-prefix=JSON
// JSON: launches=0 {{.*}} checks_off=[check=everything reason=OMP_TOOL is disabled
// RUN: %cc %s -DOWN_TOOL -o %t.tool
// RUN: %status 66 %ompxray %t.tool 2>&1 | FileCheck %s --check-prefixes=TOOL,LOUD
// TOOL: ALL CHECKS ARE OFF: OMPT is unavailable: another OpenMP tool came first
// RUN: env OMP_TOOL_LIBRARIES=%library %t 2>&1 | FileCheck %s --check-prefixes=BYPASSED,LOUD
// BYPASSED: not checked: everything: no offload code reached libomptarget through ompxray
// RUN: %build clang-19 -fopenmp %s -Wl,-rpath,/usr/lib/llvm-19/lib -o %t.host
// RUN: %ompxray %t.host 2>&1 | FileCheck %s --check-prefixes=HOST,LOUD
// HOST: the program has no offload code
// RUN: %build env -u CPATH -u LIBRARY_PATH gcc -fopenmp -foffload=disable %s -o %t.gcc
// RUN: env OMP_DEFAULT_DEVICE=4 OMP_TARGET_OFFLOAD=default %status 66 %ompxray %t.gcc 2>&1 | FileCheck %s --check-prefixes=FALLBACK,LOUD
// LOUD: ompxray: NO LAUNCH WAS CHECKED
#include <omp.h>

#ifdef OWN_TOOL
static int initialize(void) { return 1; }
static void finalize(void) {}

void *ompt_start_tool(unsigned version, const char *runtime) { // NOLINT
  static void *tool[3] = {initialize, finalize};
  return tool;
}
#endif

int main(void) {
#ifndef __clang__
  int host = omp_get_initial_device();
  omp_target_free(omp_target_alloc(8, host), host);
#endif
  int answer = 0;
#pragma omp target map(from : answer)
  answer = 42;
  return answer != 42;
}
