// A kernel calls a function through the host's pointer to it.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
static int twice(int value) { return 2 * value; }
#pragma omp declare target(twice)

int main(void) {
  struct {
    int (*apply)(int);
  } law = {twice};
  int result = 0;
#ifdef FIXED
#pragma omp target map(law)
  law.apply = twice;
#endif
#pragma omp target map(to : law) map(from : result)
  result = law.apply(4); // @call
  // CHECK: error: kernel calls host code [host-memory-access]
  // CHECK-NEXT: thread {{[0-9]+}} of team 0 calls 0x{{.*}} at @call in main
  // CHECK: The address came from law.apply = 0x
  // CHECK: the host function twice
  return result != 8;
}
