#include "field.h"

void upload(Field &now, Field &next) {
  double *first = now.Cells.data(), *second = next.Cells.data();
  const int size = now.Size;
#pragma omp target enter data map(alloc : first[0 : size], second[0 : size])
}

void step(Field &now, Field &next) {
  double *from = now.Cells.data(), *into = next.Cells.data();
  const int size = now.Size;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < size; i++)
    into[i] = from[i] + from[size - 1 - i];
}

void download(Field &now, Field &next) {
  double *first = now.Cells.data(), *second = next.Cells.data();
  const int size = now.Size;
#pragma omp target exit data map(from : first[0 : size], second[0 : size])
}
