// NOLINTNEXTLINE(readability-identifier-naming): the build names it
void NAME(int *data, int index) {
#pragma omp target map(data[0 : 4])
  data[index] = 1;
}
