#include "mesh.h"

Mesh *makeMesh(int count) {
  Mesh *made = new Mesh{{count, new double[count]()}, new double[count + 1], 1};
  for (int i = 0; i <= count; i++)
    made->area[i] = i;
  return made;
}

void advance(Mesh *mesh) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < mesh->cells.count; i++)
    mesh->cells.mass[i] += mesh->step * mesh->area[i + 1];
}

void dropMesh(Mesh *mesh) {
  delete[] mesh->cells.mass;
  delete[] mesh->area;
  delete mesh;
}

Probe::Probe(int width) : size(2 * width), samples(new double[size]) {
  for (int i = 0; i < size; i++)
    samples[i] = i;
}

Probe::~Probe() {
  samples[0] = 0;
  delete[] samples;
}

void Probe::heat() {
  double *own = samples;
  const int count = size;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    own[i] += 1;
}

double Probe::total() const {
  double sum = 0;
  for (int i = 0; i < size; i++)
    sum += samples[i];
  return sum;
}
