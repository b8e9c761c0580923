// Host code, device functions and kernels that were not rebuilt write mapped
// data without raising an alarm.
// RUN: %cc %s -DLIBRARY -c -o %t.plain.o
// RUN: %rebuild %cc %s -DLIBRARY -c -o %t.rebuilt.o
// RUN: %rebuild %cc %s -c -o %t.o
// RUN: %rebuild %cc %t.o %t.plain.o -o %t
// RUN: %rebuild %cc %t.o %t.rebuilt.o -o %t.whole
// RUN: %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=ompxray %if cpu %{--check-prefixes=CHECK,CHECK-CPU%}
// RUN: %t.whole 2>&1 | %clean
// CHECK: ompxray: not checked: accesses in some kernels: their files were not compiled by ompxray-cc
// CHECK-CPU-NEXT: ompxray: not checked: races in the rest of some kernels: they call device code that was not compiled by ompxray-cc
// CHECK-NEXT: ompxray: no errors or warnings in 6 launches (2 notes, shown with show=note)
extern int *registered;
void fillByKernel(int *data, int value);
void fillRegistered(int value);
void fill(int *data, int value);
#pragma omp declare target(fill)

#ifdef LIBRARY
int *registered;

void fill(int *data, int value) {
  for (int i = 0; i < 64; i++)
    data[i] = value;
}

void fillByKernel(int *data, int value) {
#pragma omp target
  fill(data, value);
}

void fillRegistered(int value) { fill(registered, value); }
#else
int main(void) {
  int first[64] = {0}, second[64] = {0}, sum = 0;
  registered = first;
#pragma omp target data map(alloc : first, second)
  {
    fillByKernel(first, 1);
#pragma omp target map(sum)
    {
      fill(second, 2);
      sum += first[5] + second[5];
      first[6] = second[6] = 9;
    }
    first[6] = second[6] = 4;
#pragma omp target map(sum)
    {
      fill(second, 2);
      sum += second[6];
    }
    fillByKernel(first, 1);
#pragma omp target map(sum)
    sum += first[6]++;
    fillRegistered(3);
    sum += first[6];
#pragma omp target
    first[6] = 8;
    fill(first, 3);
    sum += first[6];
  }
  return sum != 12;
}
#endif
