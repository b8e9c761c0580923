// Our three bits of LIBOMPTARGET_INFO, from the environment and from the call.
// RUN: %cc %s -o %t
// RUN: env LIBOMPTARGET_INFO=65536 %ompxray %t 2>&1 | %check --check-prefix=TABLES --implicit-check-not="pointers of"
// RUN: env LIBOMPTARGET_INFO=131072 %ompxray %t 2>&1 | %check --check-prefix=POINTERS --implicit-check-not="after the"
// RUN: env LIBOMPTARGET_INFO=262144 %ompxray %t 2>&1 | %check --check-prefix=SECTIONS
// RUN: %ompxray %t call 2>&1 | %check --check-prefix=SECTIONS
// RUN: env LIBOMPTARGET_INFO=65537 %ompxray %t 2>&1 | FileCheck %s --check-prefix=STOCK
#include "guard.h"

void __tgt_set_info_flag(unsigned); // NOLINT: the runtime's name

int main(int argc, char **argv) {
  if (argc > 1 && argv[1])
    __tgt_set_info_flag(262144);
  int use = usePointers, storage[3][8] = {{0}}, *good = storage[0],
      *bad = storage[2];
#pragma omp target enter data map(to : good[0 : 8]) // @enter
#pragma omp target                                  // @launch
  if (use)
    *good = *bad;
#pragma omp target exit data map(release : good[0 : 8]) // @exit
}

// TABLES: after the construct at @enter:
// TABLES: good[0:8], mapped at @enter
// TABLES: after the construct at @launch:
// TABLES: after the construct at @exit:
// TABLES-NEXT: mapping table is empty
// POINTERS: pointers of the launch at @launch, device 0
// POINTERS-NEXT: ok: good{{.*}} = 0x{{.*}} -> 0x{{.*}} mapped at @enter
// POINTERS-NEXT: warning: bad{{.*}} = [[BAD:0x[0-9a-f]+]] -> [[BAD]], used with no map clause; it is host stack memory
// SECTIONS: zero-length sections of the launch at @launch
// SECTIONS-NEXT: mapped: good = 0x
// SECTIONS-NEXT: unmapped: bad = 0x
// STOCK: omptarget device 0 info: Entering OpenMP kernel
