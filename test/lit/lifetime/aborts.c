// The runtime's aborts are explained before they happen, and only once.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 134 %ompxray %t 2>&1 | %check --check-prefix=EXTENDS --implicit-check-not=kernel-fault
// RUN: %status 134 %ompxray %t same 2>&1 | %check --check-prefix=SAME
// RUN: %status 134 %ompxray %t is present 2>&1 | %check --check-prefix=PRESENT
// RUN: for words in "" same "is present"; do %ompxray %t.fixed $words 2>&1 | %clean; done

#ifdef FIXED
static int length = 16;
#else
static int length = 8;
#endif

int main(int argc, char **argv) {
  static int storage[16];
  int *head = storage, *window = storage + 4;
  if (argc == 1) {
#pragma omp target data map(to : head[0 : length]) // @head
#pragma omp target map(to : window[0 : 8])         // @window
    window[0] = 1;
    // EXTENDS: error: map clause extends an existing mapping [map-extends-mapping]
    // EXTENDS-NEXT: window[0:8] is 32 bytes
    // EXTENDS-NEXT: at @window in main
    // EXTENDS-NEXT: Only its bytes 0 to 15 are in head[0:length] (32 bytes), mapped at @head.
    // EXTENDS: explicit extension not allowed
  } else if (argc == 2) {
#pragma omp target map(to : head[0 : length], window[0 : 8])
    head[0] = window[0];
    // SAME: [map-extends-mapping]
    // SAME: fix: list one section that covers both
  } else {
#pragma omp target data map(to : head[0 : length]) if (length == 16)
#pragma omp target map(present, to : window[0 : 8]) // @present
    window[0] = 1;
    // PRESENT: error: data with the present modifier is not mapped
    // PRESENT-NEXT: window[0:8] is 32 bytes
    // PRESENT-NEXT: at @present in main
    // PRESENT: It has the present modifier, so the runtime aborts.
  }
  return !argv;
}
