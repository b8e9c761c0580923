// The padding of a struct that is given an alignment does not count as unset.
// Its members do, and so does a last byte that no kernel names.
// On a GPU, these would be variables of the team, which start as set.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <string.h>

struct __attribute__((aligned(4))) Rgb {
  unsigned char red, green, blue;
};
struct __attribute__((aligned(4))) Rgba {
  unsigned char red, green, blue, alpha;
};

enum { N = 8 };
static struct Rgb opaque[N];
static struct Rgba clear[N];
static volatile int sink;

#pragma omp declare target
static void paint(struct Rgb *pixel, struct Rgba *other, int all) {
  pixel->red = pixel->green = other->red = other->green = other->blue = 1;
  if (all)
    pixel->blue = 1;
#ifdef FIXED
  other->alpha = 1;
#endif
}
#pragma omp end declare target

int main(void) {
#ifdef FIXED
  sink = 1;
#endif
  // A kernel that reads a byte makes the checks keep a state for each.
  const char all[] = {(char)sink};
#pragma omp target map(to : all) map(from : opaque, clear)
  for (int i = 0; i < N; i++) {
    struct Rgb pixel;
    struct Rgba other;
    paint(&pixel, &other, all[0]);
    opaque[i] = pixel;
    clear[i] = other;
  }
  // CHECK: [uninitialized-read]
  // CHECK-NEXT: at @blue
  if (opaque[1].blue) // @blue
    sink = 2;
  // CHECK: [uninitialized-read]
  // CHECK-NEXT: at @alpha
  if (clear[1].alpha) // @alpha
    sink = 3;
#ifdef FIXED
  unsigned whole = 0;
  memcpy(&whole, &opaque[2], sizeof whole);
  if (whole == 77)
    sink = 4;
#endif
}
