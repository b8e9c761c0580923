// Large arrays are followed by runs of lines, and as exactly as small ones.
// RUN: %rebuild %cc %s -O1 -o %t
// RUN: %rebuild %cc %s -O1 -DFIXED -o %t.fixed
// RUN: %status 0 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>
#include <sys/mman.h>

#ifdef FIXED
enum { Off = 0 };
#else
enum { Off = 1 };
#endif

enum { N = 1 << 20, Odd = N / 3, Bytes = N * sizeof(int) };

static int *newPages(void) {
  int *pages = mmap(0, Bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(pages != MAP_FAILED);
  return pages;
}

// Only the second byte of the element Odd differs from `usual`.
static void compute(int *out, int usual) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    out[i] = usual + (i == Odd ? 256 : 0);
}

// The host has never touched its pages if `usual` is 0.
static void loseOneByte(int usual) {
  int *out = newPages();
  for (int i = 0; usual && i < N; i++)
    out[i] = usual;
#pragma omp target data map(alloc : out[0 : N])
  {
    compute(out, usual);
#pragma omp target update from(out[Odd + Off : 1])
  }
  const volatile unsigned char *bytes = (unsigned char *)&out[Odd];
  assert(out[0] == usual && out[Odd - 1] == usual && out[N - 1] == usual);
  assert(bytes[0] == usual && bytes[2] == 0);
  if (usual)
    assert(bytes[1] < 2); // @filled
  else
    assert(bytes[1] < 3); // @untouched
}

// CHECK: warning: host reads an old value
// CHECK-NEXT: out[349525] {{.*}}at @untouched
// CHECK: warning: host reads an old value
// CHECK-NEXT: out[349525] {{.*}}at @filled
int main(void) {
  loseOneByte(0);
  loseOneByte(7);

  // The host's pages cannot be read while the kernel writes.
  int *guarded = newPages();
  for (int i = 0; i < N; i++)
    guarded[i] = 1;
#pragma omp target data map(guarded[0 : N])
  {
    mprotect(guarded, Bytes, PROT_NONE);
    compute(guarded, 2);
    mprotect(guarded, Bytes, PROT_READ | PROT_WRITE);
  }
  assert(guarded[Odd] == 258);

  // CHECK: warning: host reads an old value
  // CHECK-NEXT: halved[524288] {{.*}}at @half
  int *halved = newPages();
#pragma omp target data map(alloc : halved[0 : N])
  {
    compute(halved, 3);
#pragma omp target update from(halved[0 : N / 2 + 1 - Off])
    assert(halved[N / 2 - 1] == 3);
    assert(halved[N / 2] < 4); // @half
  }
  // CHECK: ompxray: 3 warnings in 4 launches
}
