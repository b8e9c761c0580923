// ptxas refuses a limit on the checks' registers below a function whose address
// is taken, so such a file gets none.
// RUN: %rebuild %cxx %s -O3 -o %t
// RUN: %t 2>&1 | %clean
#pragma omp begin declare target
void bump(double *cell) { *cell += 1; }
void (*exported)(double *) = bump;
#pragma omp end declare target

int main() {
  double cells[64] = {}, sum = 0;
#pragma omp target teams distribute parallel for map(cells) reduction(+ : sum)
  for (double &cell : cells) {
    bump(&cell);
    sum += cell;
  }
  return sum != 64;
}
