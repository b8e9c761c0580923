// A bad read names the update that its if clause has skipped.
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -O2 -o %t.O2
// RUN: %status any %t.O0 2>&1 | %check '--implicit-check-not=did NOT'
// RUN: %status any %t.O2 2>&1 | %check '--implicit-check-not=did NOT'
// RUN: %t.O2 fixed 2>&1 | %clean
constexpr int N = 16;
static volatile int sink;

struct Field {
  int *data;
  int size;
};

static void fetch(Field *field, bool wanted) {
  const bool copies = field && wanted;
#pragma omp target update from(field->data[0 : field->size]) if (copies) // @get
}

int main(int count, char **) {
  const bool fixed = count > 1;
  int input[N] = {}, unset[N] = {}, storage[N] = {}, sum = 0;
  Field result{storage, N};
  // Its clause cannot be evaluated.
  fetch(nullptr, true);
#pragma omp target data map(to : input, storage) map(alloc : unset)
  {
    // CHECK: [stale-device-read]
    // CHECK: The target update at @send did NOT copy it to the device, as its if clause was false.
    input[9] = 1;
#pragma omp target update to(input[0 : 4]) if (fixed)
#pragma omp target update to(input[8 : count + 1]) if (fixed) // @send
#pragma omp target map(sum)
    sum += input[9];

    // CHECK: [uninitialized-read]
    // CHECK: The target update at @fill did NOT copy it to the device
#pragma omp target update to(unset) if (fixed) nowait // @fill
#pragma omp taskwait
#pragma omp target map(sum)
    if (unset[2] > 0)
      sum++;

    // CHECK: [stale-host-read]
    // CHECK: The target update at @get did NOT copy it from the device
#pragma omp target
    storage[5] = 1;
    fetch(&result, fixed);
    sink = storage[5];
  }
}
