// The host writes mapped data before each launch. Each write is held against
// what the device has by then, whoever has put it there.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 0 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#ifdef FIXED
enum { Off = 0 };
#else
enum { Off = 1 };
#endif

static int settings[8];

static int onDevice(int index) {
  int value = 0;
#pragma omp target map(from : value)
  value = 1 + settings[index]; // @read
  return value;
}

int main(void) {
#pragma omp target data map(to : settings)
  {
    // The old value is back before a kernel reads it.
    settings[0] = 1;
    onDevice(7);
    settings[0] = 0;
    onDevice(0);

    // A copy has brought the value that the host writes again.
    settings[1] = 5;
#pragma omp target update to(settings[1 : 1])
    settings[1] = 5;
    onDevice(1);

    // So has a kernel, twice.
    for (int value = 1; value <= 2; value++) {
#pragma omp target
      settings[2] = value;
      settings[3] = value;
      onDevice(7);
    }
    settings[2] = 2 - Off;
    onDevice(2);
  }
}

// CHECK: warning: kernel reads an old value
// CHECK-NEXT: reads settings[2] (4 bytes) at @read
// CHECK: ompxray: 1 warning in 8 launches
