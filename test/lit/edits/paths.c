// An exact update serves every path, also those that the run has not taken.
// RUN: %mend %rebuild %cc | FileCheck %s
// RUN: FileCheck %s --check-prefix=SOURCE --input-file=%t.dir/paths.c
// RUN: %t.dir/program other input 2>&1 | %clean
#include <stdlib.h>

static int Failures;
static void expect(int holds) { Failures += !holds; }

// SOURCE: {{^}}    rate[0] = t + 1;
// SOURCE-NEXT: {{^}}#pragma omp target update to(rate[0 : n])
// SOURCE-NEXT: if (t % 5)
static void continues(int n) {
  int *rate = calloc(n, sizeof *rate), total = 0;
#pragma omp target data map(to : rate[0 : n])
  for (int t = 0; t < 4; t++) {
#pragma omp target map(tofrom : total)
    total += rate[0];
    rate[0] = t + 1;
    if (t % 5)
      continue;
    expect(t == 0);
  }
  expect(total == 6);
  free(rate);
}

// After the loop that writes, the update would be jumped over.
// SOURCE: {{^}}  again:;
// SOURCE-NEXT: {{^}}#pragma omp target update to(level[0 : n])
static void jumps(int n) {
  int *level = calloc(n, sizeof *level), seen = 0;
#pragma omp target data map(to : level[0 : n])
  {
    for (int i = 0; i < n; i++) {
      level[i] = 3;
      if (i == 2)
        goto again;
    }
  again:;
#pragma omp target map(from : seen)
    seen = level[1];
  }
  expect(seen == 3);
  free(level);
}

// SOURCE: {{^}}    if (isRare) {
// SOURCE-NEXT: {{^}}#pragma omp target update from(out[0 : n])
// SOURCE: {{^}}    } else {
// SOURCE-NEXT: {{^}}#pragma omp target update from(out[0 : n])
static void branches(int n, int isRare) {
  int *out = calloc(n, sizeof *out);
#pragma omp target data map(to : out[0 : n])
  {
#pragma omp target
    out[0] = out[1] = 5;
    if (isRare) {
      expect(out[0] == 5);
    } else {
      expect(out[1] == 5);
    }
  }
  free(out);
}

// The host changes one element, so the kernel's others have to come back first.
// SOURCE: {{^}}#pragma omp target update from(edge[0 : n])
// SOURCE-NEXT: edge[0] = t;
// SOURCE-NEXT: {{^}}#pragma omp target update to(edge[0 : n])
static void bothWrite(int n) {
  int *edge = calloc(n, sizeof *edge);
#pragma omp target data map(tofrom : edge[0 : n])
  for (int t = 1; t < 4; t++) {
    edge[0] = t;
#pragma omp target
    edge[n - 1] += edge[0];
  }
  expect(edge[n - 1] == 6);
  free(edge);
}

// SOURCE: {{^}}#pragma omp target update from(terms[0 : n])
// SOURCE-NEXT: {{^}}#pragma omp parallel for
static void keepsPragma(int n) {
  int *terms = calloc(n, sizeof *terms), sum = 0;
#pragma omp target data map(to : terms[0 : n])
  {
#pragma omp target
    terms[2] = 9;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += terms[i];
  }
  expect(sum == 9);
  free(terms);
}

// CHECK-NOT: not fixed
// CHECK: ompxray: no errors or warnings in 10 launches
int main(int count, char **words) {
  continues(8 + !words);
  jumps(8);
  branches(8, count > 1);
  bothWrite(8);
  keepsPragma(8);
  return Failures;
}
