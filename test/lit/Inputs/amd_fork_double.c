// A test double of AMD's fork of LLVM, in two parts around ompxray. Linked into
// a program, it passes launches as AMD's compiler would. With -DRUNTIME it is a
// library in front of libomptarget, and turns them back.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

enum {
  To = 0x1,
  Word = 0x120,
  LlvmAttach = 0x4000,
  AmdAttach = 0x8000,
  MaxItems = 32
};
// Only a runtime that shows itself to be the fork has descriptors marked so.
#ifdef ANNOUNCED
enum { AmdDescriptor = 0x4000 };
#else
enum { AmdDescriptor = 0 };
#endif

typedef struct {
  uint32_t version, count;
  void **bases, **begins;
  int64_t *sizes, *types;
  void **names, **mappers;
} Launch;
typedef int Launcher(void *, int64_t, int, int, void *, Launch *);

// NOLINTBEGIN: the names are the runtime's and the linker's
#ifdef RUNTIME
#ifdef ANNOUNCED
int ompx_get_team_procs(int device) { return device; }
#endif

void __tgt_register_lib(void *binary) {
  ((void (*)(void *))dlsym(RTLD_NEXT, "__tgt_register_lib"))(binary);
}

int __tgt_target_kernel(void *location, int64_t device, int teams, int threads,
                        void *kernel, Launch *launch) {
  launch->count--;
  for (uint32_t i = 0; i < launch->count; i++) {
    const int64_t type = launch->types[i] & ~AmdDescriptor;
    launch->types[i] = type & AmdAttach ? type - AmdAttach + LlvmAttach : type;
  }
  Launcher *next = (Launcher *)dlsym(RTLD_NEXT, "__tgt_target_kernel");
  return next(location, device, teams, threads, kernel, launch);
}
#else
Launcher __real___tgt_target_kernel;

/// It also appends the placeholder for a reduction's scratch memory.
int __wrap___tgt_target_kernel(void *location, int64_t device, int teams,
                               int threads, void *kernel, Launch *launch) {
  static void *bases[MaxItems], *begins[MaxItems], *names[MaxItems];
  static int64_t sizes[MaxItems], types[MaxItems];
  const uint32_t last = launch->count++;
  for (uint32_t i = 0; i < last; i++) {
    bases[i] = launch->bases[i];
    begins[i] = launch->begins[i];
    sizes[i] = launch->sizes[i];
    names[i] = launch->names[i];
    const int64_t type = launch->types[i];
    types[i] = type & LlvmAttach ? type - LlvmAttach + AmdAttach
               : type & To       ? type | AmdDescriptor
                                 : type;
  }
  bases[last] = begins[last] = launch;
  sizes[last] = sizeof(void *);
  types[last] = Word;
  names[last] = NULL;
  *launch = (Launch){launch->version, launch->count, bases, begins,
                     sizes,           types,         names, NULL};
  __attribute__((musttail)) return __real___tgt_target_kernel(
      location, device, teams, threads, kernel, launch);
}
#endif
// NOLINTEND
