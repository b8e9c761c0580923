// The loop template of RAJA- and Kokkos-style code.
#pragma once

template <class Body> void forall(long n, Body body) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++)
    body(i);
}

template <class Body> double sumall(long n, Body body) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < n; i++)
    sum += body(i);
  return sum;
}
