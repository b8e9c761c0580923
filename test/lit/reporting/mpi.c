// Real MPI launchers, in either order with ours. Rank 2 alone is correct.
// REQUIRES: cpu && llvm19
// UNSUPPORTED: sanitized
// RUN: %cc %s -DUSE_MPI $(mpicc.openmpi --showme:compile) %link-ompxray $(mpicc.openmpi --showme:link) -o %t
// RUN: %cc %s %link-ompxray -o %t.plain
// DEFINE: %{open-mpi} = mpirun.openmpi --allow-run-as-root --oversubscribe --mca plm isolated --mca btl self,vader -n 4
// DEFINE: %{mpich} = mpirun.mpich -hosts 127.0.0.1 -localhost 127.0.0.1
// DEFINE: %{merged} = %report %t.d/* | %check --implicit-check-not=warning:
// RUN: rm -rf %t.d && mkdir %t.d
// RUN: %{open-mpi} %ompxray --json=%t.d/%%r.json %t 2>&1 | FileCheck %s --check-prefix=LIVE
// RUN: %{merged} && rm %t.d/{0,1,2,3}.json
// RUN: %ompxray --json=%t.d/%%r.json %{open-mpi} %t 2>&1 | FileCheck %s --check-prefix=LIVE
// RUN: %{merged} && rm %t.d/{0,1,2,3}.json
// RUN: %ompxray --json=%t.d/%%r.json %{mpich} -n 4 %t.plain 2>&1 | FileCheck %s --check-prefix=LIVE
// RUN: %{merged} && rm %t.d/{0,1,2,3}.json
//
// Ranks that start at different times share one file, and the next job empties
// it.
// RUN: for job in 1 2; do %{mpich} -n 1 %ompxray --json=%t.d/all %t.plain : \
// RUN:   -n 3 sh -c 'sleep 0.5; exec %ompxray --json=%t.d/all %t.plain' 2>/dev/null || exit 1; done
// RUN: %{merged} && rm %t.d/all
//
// Slurm's variable, without Slurm.
// RUN: for rank in 0 1 2 3; do SLURM_PROCID=$rank %ompxray --json=%t.d/%%r %t.plain 2>/dev/null; done
// RUN: %{merged}
//
// A flood from all ranks at once arrives in whole lines.
// RUN: for launcher in "%{open-mpi}" "%{mpich} -n 4"; do $launcher %ompxray %t.plain flood 2> %t.err || exit 1; \
// RUN:   grep -cxP 'ompxray: rank \d: warning: [a-z ]+ \[[a-z-]+\]' %t.err | grep -x 1203 || exit 1; \
// RUN:   if grep -P '.ompxray: |^(?!ompxray: |  )' %t.err; then exit 1; fi; done
//
// LIVE-DAG: ompxray: rank 3: warning: kernel receives a host pointer
// LIVE-DAG: ompxray: rank 2: no errors or warnings in 2 launches
// CHECK: ompxray: warning: kernel receives a host pointer
// CHECK-NEXT: ranks 0-1, 3
// CHECK: ompxray: 6 times: halo at @launch
// CHECK-NEXT: ompxray: 1 warning in 8 launches
#include "guard.h"
#include <ompxray.h>
#include <stdlib.h>
#ifdef USE_MPI
#include <mpi.h>
#endif

int main(int argc, char **argv) {
  int rank = 0, use = usePointers, storage[8] = {0};
#ifdef USE_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#else
  const char *names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"};
  for (int i = 0; i < 3; i++)
    if (getenv(names[i]))
      rank = *getenv(names[i]) - '0';
#endif
  int *halo = rank == 2 ? NULL : storage + 4;
  for (int step = 0; step < 2; step++) {
#pragma omp target // @launch
    if (use)
      *halo = 1;
  }
  for (int i = 0; argc > 1 && i < 300; i++) {
    char name[16];
    snprintf(name, sizeof name, "pointer%d", i);
    ompx_validate_pointer(name, 0, name);
  }
#ifdef USE_MPI
  MPI_Finalize();
#endif
}
