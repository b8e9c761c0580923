// Unoptimized code inlines nothing, so a variable's address often leaves its
// function. On the CPU device, such a variable still starts unset.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O0 -o %t
// RUN: %rebuild %cc %s -O0 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
enum { N = 16 };
struct force {
  double x, y;
};
static volatile double sink;

static void add(struct force *sum, double part) {
  sum->x += part;
  sum->y += 2 * part;
}

int main(void) {
  double out[N];
  // CHECK: [uninitialized-read]
  // CHECK: total is the kernel's own variable or private copy
#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < N; i++) {
    struct force total;
    total.x = 0;
#ifdef FIXED
    total.y = 0;
#endif
    add(&total, i);
    out[i] = total.x + total.y;
  }
  sink = out[1];
  // CHECK: ompxray: 1 error in 1 launch
}
