// libomptarget 19 keeps p[0] mapped after map(p[0][0:n]). At the next such
// directive, it puts the earlier pointer back in place of the program's.
// REQUIRES: llvm19
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean

static double first[64], second[64];

__attribute__((noinline)) static void increase(double *data) {
  double *rows[2] = {data};
#ifdef FIXED
  double *row = rows[0];
#pragma omp target map(row[0 : 64])
  row[1] += 2;
#else
#pragma omp target map(rows[0][0 : 64]) // @mapped
  rows[0][1] += 2;
#endif
}

// CHECK: error: the runtime restores an old pointer [dangling-device-pointer]
// CHECK: libomptarget has kept the pointer that was attached there at @mapped
// CHECK: ompxray: 1 error in 2 launches
int main(void) {
  increase(first);
  increase(second);
}
