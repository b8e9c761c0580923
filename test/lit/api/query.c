// Asking about addresses on demand.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t 2>&1 | %check
#include <assert.h>
#include <omp.h>
#include <ompxray.h>
#include <stdlib.h>
#include <string.h>

static int counter;

static ompx_pointer_info_t ask(const void *pointer) {
  ompx_pointer_info_t info = {sizeof info};
  assert(ompx_query_pointer(pointer, 0, &info) == 0);
  char text[1024];
  int length = ompx_describe_pointer(pointer, 0, text, sizeof text);
  assert(length == (int)strlen(text));
  assert(length == ompx_describe_pointer(pointer, 0, NULL, 0));
  fprintf(stderr, "%s\n", text);
  return info;
}

int main(void) {
  int local = 0, *mapped = calloc(16, sizeof *mapped), *plain = malloc(8);
  char *block = omp_target_alloc(32, 0);              // @alloc
#pragma omp target enter data map(to : mapped[0 : 8]) // @enter

  ompx_pointer_info_t info = ask(mapped + 2);
  assert(info.kind == OMPX_POINTER_MAPPED && info.usable && info.device == 0);
  assert(info.target == omp_get_mapped_ptr(mapped + 2, 0));
  assert(info.begin == mapped && info.size == 32);
  assert(strcmp(info.name, "mapped[0:8]") == 0 && info.created_at.line > 0);
  // CHECK: is a host address: 8 bytes into mapped[0:8] (32 bytes), mapped at @enter on device 0. Its device address is 0x
  assert(ask(info.target).kind == OMPX_POINTER_DEVICE);
  // CHECK: is memory of device 0: 8 bytes into the device copy of mapped[0:8]
  assert(ask(mapped + 8).kind == OMPX_POINTER_ONE_PAST_END);
  assert(ask(NULL).kind == OMPX_POINTER_NULL);
  assert(ask(&local).kind == OMPX_POINTER_HOST_STACK);
  assert(ask(plain).kind == OMPX_POINTER_HOST_HEAP && !ask(plain).usable);
  assert(ask(&counter).kind == OMPX_POINTER_HOST_GLOBAL);
  // CHECK: is the start of the host global counter (4 bytes).
  assert(ask((void *)main).kind == OMPX_POINTER_HOST_CODE);
  // CHECK: is the start of the host function main
  assert(ask((void *)64).kind == OMPX_POINTER_UNKNOWN);
  assert(ask(block + 1).kind == OMPX_POINTER_DEVICE);
  if (omp_get_num_devices() > 1) {
    assert(ompx_query_pointer(block, 1, &info) == 0);
    assert(info.kind == OMPX_POINTER_OTHER_DEVICE && info.device == 0);
  }

  assert(ompx_validate_pointer(mapped, 0, "mapped") == 0);
  assert(ompx_validate_pointer(block, 0, NULL) == 0);
  assert(ompx_validate_pointer(plain, 0, "plain") == 1); // @validate
  // CHECK: warning: kernel would receive a host pointer
  // CHECK-NEXT: plain = 0x
  // CHECK-NEXT: at @validate in main

  omp_target_free(block, 0); // @free
  assert(ask(block).kind == OMPX_POINTER_FREED);
  // CHECK: from omp_target_alloc at @alloc and freed at @free.
#pragma omp target map(from : local)
  local = mapped[0];
#pragma omp target exit data map(release : mapped[0 : 8])
  // CHECK: ompxray: 1 warning in 1 launch
}
