// On the CPU device, tasks inside a kernel live on the host's heap.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O0 -o %t
// RUN: %t 2>&1 | grep -v "races .*: they create tasks" | %clean
int main(void) {
  int squares[16], base = 1;
#pragma omp task shared(base)
  base = 0;
#pragma omp taskwait
#pragma omp target parallel map(from : squares)
#pragma omp single
#pragma omp taskloop
  for (int i = 0; i < 16; i++)
    squares[i] = base + i * i;
  return squares[15] != 225;
}
