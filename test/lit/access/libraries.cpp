// The C and C++ libraries read and write mapped data.
// RUN: %rebuild %cxx %s -o %t
// RUN: %rebuild %cxx %s -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <cstdio>
#include <cstring>
#include <sstream>
#include <unistd.h>

constexpr int N = 4096;
static int piped[N], filed[N], compared[N], streamed[N], loaded[N], ones[N];

static bool isAllOnes(const int *values) {
  return std::memcmp(values, ones, sizeof ones) == 0; // @compared
}

int main() {
  int wire[2], last = 0;
  std::FILE *file = std::tmpfile();
  if (pipe(wire) != 0 || !file)
    return 2;
  for (int &one : ones)
    one = 1;
#pragma omp target data map(to : piped, filed, compared, streamed, loaded)
  {
#pragma omp target
    for (int i = 8; i < N; i++)
      piped[i] = filed[i] = streamed[i] = compared[i - 8] = 1;
    // No kernel has written these bytes.
    last += write(wire[1], piped, 8 * sizeof(int)) < 0;
#ifdef FIXED
#pragma omp target update from(piped, filed, compared, streamed)
#endif
    // CHECK: the host reads piped[8] at @piped
    last += write(wire[1], piped, 9 * sizeof(int)) < 0; // @piped
    // CHECK: the host reads filed[8] at @filed
    std::fwrite(filed, sizeof(int), N, file); // @filed
    // CHECK: the host reads compared[0] at @compared in isAllOnes
    // CHECK-NEXT: called from main at @caller
    last += isAllOnes(compared); // @caller
    // CHECK: the host reads streamed[8] at @streamed
    std::ostringstream text;
    const char *bytes = reinterpret_cast<char *>(streamed);
    text.write(bytes, sizeof streamed); // @streamed

    // CHECK: warning: kernel reads an old value [stale-device-read]
    // CHECK-NEXT: reads loaded[4095]
    // CHECK: The host wrote to that section at @loaded
    last += std::fseek(file, 0, SEEK_SET);
    last += std::fwrite(ones, sizeof ones, 1, file) != 1;
    last += std::fseek(file, 0, SEEK_SET);
    last += std::fread(loaded, sizeof(int), N, file) != N; // @loaded
#ifdef FIXED
#pragma omp target update to(loaded)
#endif
#pragma omp target map(last)
    last += loaded[N - 1];
  }
  // CHECK: ompxray: 5 warnings in 2 launches
  return std::fclose(file) + (last < 0);
}
