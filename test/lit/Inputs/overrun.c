// For scripts/test-archive.sh: a bug in directives that an old libgomp can run.
#include <stdlib.h>

int main(void) {
  double *cells = calloc(64, sizeof *cells);
#pragma acc parallel loop copyin(cells[0 : 65])
  for (int i = 0; i < 64; i++)
    cells[i] = i;
  free(cells);
}
