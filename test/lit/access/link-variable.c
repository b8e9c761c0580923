// A declare target link variable is named when it is used without being mapped.
// RUN: %cc %s -o %t.plain
// RUN: %rebuild %cc %s -o %t
// RUN: %ompxray %t.plain map 2>&1 | %clean
// RUN: %t map 2>&1 | %clean
// RUN: %status 66 %t 2>&1 | %check
// RUN: %status any %ompxray %t.plain 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH: warning: kernel faulted while a link variable was not mapped [unmapped-member]
// CRASH-NEXT: weights is declare target link, and not mapped
// CRASH: [kernel-fault]
// CRASH: fix: add map(weights) to the launch
double weights[4] = {1, 2, 3, 4};
#pragma omp declare target link(weights)

#pragma omp begin declare target
double weigh(int i) { return weights[i]; } // @use
#pragma omp end declare target
// CHECK: error: kernel reads a link variable that is not mapped [unmapped-member]
// CHECK-NEXT: reads weights at @use in weigh
// CHECK: ompxray: 1 error in 1 launch

int main(int argc, char **argv) {
  double result = 0;
#pragma omp target data map(to : weights) if (argc > 1)
#pragma omp target map(from : result)
  result = weigh(argc);
  return argc > 1 && result != 3;
}
