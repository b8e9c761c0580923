#pragma once

struct Cells {
  int count;
  double *mass;
};

struct Mesh {
  Cells cells;
  double *area, step;
};

Mesh *makeMesh(int count);
void advance(Mesh *mesh);
void dropMesh(Mesh *mesh);

class Probe {
public:
  explicit Probe(int width);
  ~Probe();
  void heat();
  double total() const;

private:
  int size;
  double *samples;
};
