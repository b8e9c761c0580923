// Rows name their directive; globals have real names; blocks are listed apart.
// RUN: %cxx %s %link-ompxray -o %t
// RUN: %t text | %check --check-prefix=TEXT
// RUN: %t | %json | %check --check-prefix=JSON
#include <omp.h>
#include <ompxray.h>

namespace physics {
#pragma omp begin declare target
double constants[4];
#pragma omp end declare target
} // namespace physics

int main(int argc, char **) {
  int held[2] = {}, paired[4] = {};
  void *block = omp_target_alloc(128, 0);             // @alloc
  omp_target_associate_ptr(paired, block, 16, 32, 0); // @associate
#pragma omp target data map(ompx_hold, tofrom : held) // @hold
  {
#pragma omp target
    physics::constants[0] = held[0];
    ompx_fdump_mapping_tables(stdout, 0,
                              argc > 1 ? OMPX_FORMAT_TEXT : OMPX_FORMAT_JSON);
  }
  omp_target_disassociate_ptr(paired, 0);
  omp_target_free(block, 0);
}

// TEXT: device 0 ({{.+}}): 3 mappings, 56 bytes
// TEXT-DAG: 32 INF 0 physics::constants, declare target
// TEXT-DAG: 8 0 1 held, mapped at @hold
// TEXT-DAG: 0x[[#%x,BLOCK:]] 16 INF 0 (omp_target_associate_ptr), associated at @associate
// TEXT: 1 block outside the table, 128 bytes:
// TEXT-NEXT: 0x[[#%x,BLOCK-32]] 128 omp_target_alloc at @alloc

// JSON: schema=1 type=device device=0 name={{.+}} mappings=3 mapped_bytes=56 blocks=1 block_bytes=128
// JSON-DAG: type=mapping device=0 host=0x{{.*}} target=0x{{.*}} size=32 dynamic_refs=null hold_refs=0 name=physics::constants mapped_at=null origin=declare-target
// JSON-DAG: size=8 dynamic_refs=0 hold_refs=1 name=held mapped_at=@hold in main origin=clause
// JSON: type=block device=0 target=0x{{.*}} size=128 allocated_at=@alloc in main
