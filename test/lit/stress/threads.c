// Threads chain random nowait constructs over all devices, while another thread
// dumps and queries. The argument is the seed.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: for seed in 1 2 3; do %t $seed 2>&1 | %clean || exit 1; done
// ThreadSanitizer leaves no room for the host's shadow, and the summary says
// so.
// RUN: %t.rebuilt 4 2>&1 | grep -v "races between .* different host threads" | %if thread-sanitizer %{ grep -v "48 TiB" | %} %clean
#include <omp.h>
#include <ompxray.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { Threads = 8, Rounds = 60, Length = 64 };
static int table[Length];
static atomic_int finished, refusals;

static void *observe(void *unused) {
  FILE *sink = fopen("/dev/null", "w");
  while (!finished) {
    usleep(100);
    ompx_mapping_t rows[8] = {{sizeof rows[0]}};
    const int count = ompx_get_mappings(OMPX_ALL_DEVICES, rows, 8);
    for (int i = 0; i < count && i < 8; i++) {
      char text[64];
      ompx_symbol_t symbol = {sizeof symbol};
      ompx_symbolize_device_address(rows[i].target, rows[i].device, &symbol);
      refusals += ompx_describe_pointer(rows[i].host, rows[i].device, text,
                                        sizeof text) < 0;
    }
    refusals += count < 0 || ompx_fdump_mapping_tables(sink, OMPX_ALL_DEVICES,
                                                       count % 2) != 0;
  }
  fclose(sink);
  return NULL;
}

static int chain(unsigned *seed) {
  const int d = rand_r(seed) % omp_get_num_devices(),
            steps = 1 + rand_r(seed) % 4;
  int *own = calloc(Length, sizeof *own), *shared = table;
#pragma omp target enter data device(d) map(to : own[0 : Length])              \
    nowait depend(out : own[0])
  for (int step = 0; step < steps; step++) {
#pragma omp target device(d) map(alloc : shared[0 : Length])                   \
    nowait depend(inout : own[0])
    own[step] += 1 + (shared == NULL);
    if (rand_r(seed) % 2) {
#pragma omp target update device(d) from(own[0 : Length])                      \
    nowait depend(inout : own[0])
    }
  }
#pragma omp target exit data device(d) map(from : own[0 : Length])             \
    nowait depend(inout : own[0])
#pragma omp taskwait
  const int wrong = own[steps - 1] != 1 || own[steps] != 0;
  free(own);
  return wrong;
}

int main(int argc, char **argv) {
  pthread_t observer;
  pthread_create(&observer, NULL, observe, NULL);
  int wrong = 0;
#pragma omp parallel num_threads(Threads) reduction(+ : wrong)
  {
    unsigned seed =
        strtol(argv[argc - 1], NULL, 10) * Threads + omp_get_thread_num();
    for (int round = 0; round < Rounds; round++)
      wrong += chain(&seed);
  }
  finished = 1;
  pthread_join(observer, NULL);
  return wrong || refusals;
}
