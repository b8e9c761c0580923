// A directive collides with itself, however many items lie in between.
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %status 134 %ompxray %t bug 2>&1 | %check
#define FOUR(F, n) F(n##0) F(n##1) F(n##2) F(n##3)
#define SIXTEEN(F, n) FOUR(F, n##0) FOUR(F, n##1) FOUR(F, n##2) FOUR(F, n##3)
#define EIGHTY(F)                                                              \
  SIXTEEN(F, a) SIXTEEN(F, b) SIXTEEN(F, c) SIXTEEN(F, d) SIXTEEN(F, e)
#define DECLARE(name) static int name;
#define LIST(name) name,

EIGHTY(DECLARE)

int main(int count, char **words) {
  int cells[16] = {0}, *front = cells, *back = cells + (count > 1 ? 4 : 8);
  // CHECK: [map-extends-mapping]
  // CHECK-NEXT: back[0:8]
#pragma omp target data map(to : EIGHTY(LIST) front[0 : 8], back[0 : 8])
#pragma omp target
  front[0] = back[0];
}
