#pragma once

#include <vector>

struct Field {
  explicit Field(int size) : Size(size), Cells(size, 1) {}

  int Size;
  std::vector<double> Cells;
};

void upload(Field &now, Field &next);
void step(Field &now, Field &next);
void download(Field &now, Field &next);
double total(const Field &field);
