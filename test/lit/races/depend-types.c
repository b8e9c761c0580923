// Each type of dependence orders a construct that has no nowait, and a taskwait
// with nowait does not wait.
// REQUIRES: cpu
// RUN: %rebuild %cc -fopenmp-version=51 %s -o %t
// RUN: %rebuild %cc -fopenmp-version=51 %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray --races=on %t 2>&1 | %check
// RUN: %ompxray --races=on %t.fixed 2>&1 | %clean
#ifdef FIXED
#define EARLIER out
#define NOWAIT
#else
#define EARLIER inoutset
#define NOWAIT nowait
#endif

static int first[8], second[8], third[8], sum, token, other;

int main(void) {
#pragma omp target data map(to : first, second, third) map(sum)
  {
    // Two members of one set are not ordered.
    // CHECK: the nowait kernel at @set writes first[0]
#pragma omp target nowait depend(EARLIER : token) // @set
    first[0] = 1;
#pragma omp target depend(inoutset : token, other) map(sum)
    sum += first[0];
#pragma omp taskwait

    // CHECK-NOT: second[0]
#pragma omp target nowait depend(out : token)
    second[0] = 1;
#pragma omp target depend(mutexinoutset : token, other) map(sum)
    sum += second[0];

    // CHECK: the nowait kernel at @awaited writes third[0]
#pragma omp target nowait depend(out : token) // @awaited
    third[0] = 1;
#pragma omp taskwait depend(in : token) NOWAIT
#pragma omp target map(sum)
    sum += third[0];
#pragma omp taskwait
  }
  // CHECK: ompxray: 2 errors in 6 launches
#ifdef FIXED
  return sum != 3;
#endif
}
