// The checks still work where a sandbox refuses process_vm_readv.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include <assert.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <ompxray.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static volatile double sink;

static void enterSandbox(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    abort();
}

int main(void) {
  enterSandbox();
  double *cells = calloc(64, sizeof *cells);
#ifdef FIXED
#pragma omp target map(cells[0 : 64])
#else
#pragma omp target map(to : cells[0 : 64])
#endif
  cells[3] = 1;
  // CHECK: [stale-host-read]
  // CHECK: at @read
  sink = cells[3]; // @read
  free(cells);

  ompx_pointer_info_t info = {sizeof info};
  ompx_query_pointer(
      mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0,
      &info);
  assert(info.kind == OMPX_POINTER_UNKNOWN);
}
