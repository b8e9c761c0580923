// Cycles end, limits are named, and plain data is never scanned.
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s
// CHECK-NOT: warning
// CHECK: not checked: pointers beyond a limit: in chain, objects more than 8 pointers deep
// CHECK-NEXT: not checked: pointers beyond a limit: in table, array elements after the first 1024
// CHECK-NEXT: no errors or warnings in 3 launches
#include <omp.h>
#include <stdlib.h>

struct node {
  struct node *next;
};

static struct node *ringOnDevice(int length) {
  struct node *nodes[20];
  for (int i = 0; i < length; i++)
    nodes[i] = omp_target_alloc(sizeof(struct node), 0);
  for (int i = 0; i < length; i++)
    omp_target_memcpy(nodes[i], &nodes[(i + 1) % length], sizeof(struct node),
                      0, 0, 0, omp_get_initial_device());
  return nodes[0];
}

int main(void) {
  struct node *ring = ringOnDevice(3), *chain = ringOnDevice(20);
  int closed = 0;
#pragma omp target is_device_ptr(ring, chain) map(from : closed)
  closed = ring->next->next->next == ring && chain->next != chain;

  double **table = calloc(2000, sizeof *table), *plain = malloc(4096);
#pragma omp target map(to : table[0 : 2000])
  table[0] = NULL;

  // Doubles whose bits are host addresses.
  for (int i = 0; i < 512; i++)
    ((void **)plain)[i] = table;
#pragma omp target map(to : plain[0 : 512])
  plain[0] = 0;
  return !closed;
}
