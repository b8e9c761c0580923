// The tool that Kokkos loads, which tells us the labels of Views and kernels.
// Kokkos loads one tool only, so this one loads the user's, and passes
// everything on. It is a library of its own, or its names would hide those of a
// tool that the program is linked with.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ompxray_kokkos_view(const char *Label, const void *Begin, uint64_t Size);
void ompxray_kokkos_kernel(const char *Label);

/// The first of the user's tools, or null. It finds the next one by itself.
static void *Guest;

__attribute__((constructor)) static void loadGuest(void) {
  const char *List = getenv("KOKKOS_TOOLS_LIBS");
  if (!List)
    return;
  List += strspn(List, ";");
  char *First = strndup(List, strcspn(List, ";"));
  if (First && *First)
    Guest = dlopen(First, RTLD_NOW | RTLD_GLOBAL);
  if (First && *First && !Guest)
    fprintf(stderr, "ompxray: cannot load the Kokkos tool: %s\n", dlerror());
  free(First);
}

static void *guestsFunction(const char *Name) {
  return Guest ? dlsym(Guest, Name) : NULL;
}

#define OMPXRAY_KOKKOS_FUNCTION __attribute__((visibility("default"))) void
#define OMPXRAY_PASS_ON(Name, ...)                                             \
  __typeof__(Name) *Guests = (__typeof__(Name) *)guestsFunction(#Name);        \
  if (Guests)                                                                  \
  Guests(__VA_ARGS__)

struct SpaceHandle {
  char Name[64];
};

/// Unless asked not to, Kokkos waits for each kernel.
OMPXRAY_KOKKOS_FUNCTION kokkosp_request_tool_settings(uint32_t Count,
                                                      bool *RequiresFences) {
  if (!Guest)
    *RequiresFences = false;
  OMPXRAY_PASS_ON(kokkosp_request_tool_settings, Count, RequiresFences);
}

OMPXRAY_KOKKOS_FUNCTION kokkosp_allocate_data(struct SpaceHandle Space,
                                              const char *Label,
                                              const void *Begin,
                                              uint64_t Size) {
  ompxray_kokkos_view(Label, Begin, Size);
  OMPXRAY_PASS_ON(kokkosp_allocate_data, Space, Label, Begin, Size);
}

#define OMPXRAY_KOKKOS_KERNEL(Begin, End)                                      \
  OMPXRAY_KOKKOS_FUNCTION Begin(const char *Label, uint32_t Device,            \
                                uint64_t *Id) {                                \
    ompxray_kokkos_kernel(Label);                                              \
    OMPXRAY_PASS_ON(Begin, Label, Device, Id);                                 \
  }                                                                            \
  OMPXRAY_KOKKOS_FUNCTION End(uint64_t Id) {                                   \
    ompxray_kokkos_kernel("");                                                 \
    OMPXRAY_PASS_ON(End, Id);                                                  \
  }
OMPXRAY_KOKKOS_KERNEL(kokkosp_begin_parallel_for, kokkosp_end_parallel_for)
OMPXRAY_KOKKOS_KERNEL(kokkosp_begin_parallel_reduce,
                      kokkosp_end_parallel_reduce)
OMPXRAY_KOKKOS_KERNEL(kokkosp_begin_parallel_scan, kokkosp_end_parallel_scan)

// When Kokkos looks one of these up, it gets the user's function, or null.
#define OMPXRAY_GUEST_FUNCTION(Name)                                           \
  void (*ompxrayResolve_##Name(void))(void) { return guestsFunction(#Name); }  \
  OMPXRAY_KOKKOS_FUNCTION Name(void)                                           \
      __attribute__((ifunc("ompxrayResolve_" #Name)));
#include "GuestFunctions.def"
