// Many teams meet new regions of a GPU's heap at the same moment: without
// optimization, a variable that a team shares comes from there. Each read must
// give the variable's value.
// RUN: %rebuild %cc %s -O0 -o %t
// RUN: %t 2>&1 | %clean
#include <assert.h>

enum { Teams = 64 };

int main(void) {
  int wrong[Teams] = {0};
#pragma omp target teams distribute map(wrong)
  for (int i = 0; i < Teams; i++) {
    const int wanted = i;
#pragma omp parallel firstprivate(wanted)
    if (i != wanted) {
#pragma omp atomic
      wrong[wanted]++;
    }
  }
  for (int i = 0; i < Teams; i++)
    assert(!wrong[i]);
}
