// A struct is copied with a member that nothing has set. Only a use of that
// member is a mistake, however the optimizer rearranges the choice.
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -O2 -o %t
// RUN: %t.O0 2>&1 | %clean
// RUN: %t 2>&1 | %clean
// RUN: %status 66 %t unguarded 2>&1 | %check

struct Hit {
  int found, ray;
  float distance;
};

struct Maybe {
  int present, value;
};

[[gnu::noinline]] static Maybe widen(const Hit &hit) {
  return {hit.found, hit.ray};
}

static volatile int sink;

int main(int argc, char **) {
  constexpr int N = 16;
  const bool all = argc > 1;
  Hit hits[N];
  float nearest[N];
#pragma omp target data map(from : hits, nearest)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      hits[i].found = i % 2;
      if (i % 2) {
        hits[i].ray = i;
        hits[i].distance = 2;
      }
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      const Hit hit = hits[i];
      const Maybe ray = widen(hits[i]);
      nearest[i] =
          (hit.found || all) && hit.distance < 5 ? 3 * hit.distance : 0;
      if (ray.present)
        nearest[i] += ray.value;
    }
  }
  for (const float distance : nearest)
    sink = distance > 1;
  // The choice is a branch on a GPU, and so is reported there.
  // CHECK: error: {{kernel|host}} uses uninitialized data
  // CHECK: {{reads|computed it from}} hits[{{[0-9]*[02468]}}].distance
  int far = 0;
  for (const Hit hit : hits)
    far += (hit.found || all) && hit.distance != 2;
  // CHECK: error: host uses uninitialized data from a device [uninitialized-read]
  // CHECK-NEXT: the host reads hits[{{[0-9]*[02468]}}].distance at
  // CHECK: ompxray: 2 errors in 2 launches
  sink = far;
}
