// A finding fails the run, whichever of its processes has it, and whatever
// becomes of that process.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %cc %s %link-ompxray -o %t.linked
// RUN: %build clang-19 -static %S/../Inputs/static_shell.c -o %t.static
//
// RUN: %status 66 %ompxray bash -c '%t return | cat' 2>&1 | FileCheck %s
// CHECK: ompxray: error: {{.*}} [map-overruns-object]
// CHECK: ompxray: failing, as fail-on asks: another program of this run had a finding
// RUN: %ompxray bash -c '%t.fixed return | cat' 2>&1 | %clean
// RUN: %ompxray --fail-on=never sh -c '%t return; true'
// RUN: %status 3 %ompxray sh -c '%t return; exit 3'
// RUN: %status 9 %ompxray --exit-code=9 sh -c '%t kill; true'
// RUN: %status 66 %ompxray bash -c 'exec 200> %t.lock; %ompxray %t return; exec true'
// RUN: for ending in fork syscall daemon; do %status 66 %ompxray %t $ending || exit 1; done
// RUN: %ompxray sh -c '%t warning; true'
// RUN: %status 66 %ompxray --fail-on=warning sh -c '%t warning; true'
//
// The program that exec starts may lack the library, or the environment.
// RUN: %status 66 %ompxray %t exec echo next 2>&1 | FileCheck %s --check-prefix=EXEC
// RUN: %status 66 %t.linked exec echo next 2>&1 | FileCheck %s --check-prefix=EXEC
// RUN: %status 66 %ompxray %t exec env -i %t.static 'echo next' 2>&1 | FileCheck %s --check-prefix=EXEC
// EXEC: ompxray: 1 error in 1 launch
// EXEC-NEXT: next
// RUN: %ompxray %t.fixed exec %t.static true 2>&1 | %clean
// RUN: %status 5 %t.linked exec sh -c 'exit 5'
// RUN: %status 143 %t.linked exec sh -c 'kill $$'
// RUN: printf '#!/no/such/interpreter\n' > %t.script && chmod +x %t.script
// RUN: %status 4 %ompxray %t exec %t.script && %status 4 %t.linked exec %t.script
// RUN: %status 66 %t.linked list 2>&1 | grep -x 'first second'
//
// The launcher stands in for a static program, and passes signals on.
// RUN: %status 66 %ompxray %t.static '%t return' 2>&1 | FileCheck %s --check-prefix=STATIC
// STATIC: ompxray: not checked: {{.*}}.static itself
// STATIC: ompxray: failing, as fail-on asks
// RUN: %ompxray %t.static '%t.fixed return'
// RUN: %status 143 %ompxray %t.static 'kill $PPID' wait
// RUN: %status 7 sh -c 'exec %ompxray %t.static "kill -USR1 $$" wait'
//
// The first process removes the news.
// RUN: %ompxray sh -c '%t.fixed return; ls -d /dev/shm/ompxray-$$-*' > %t.news
// RUN: test -s %t.news && test ! -e "$(cat %t.news)"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef FIXED
enum { Mapped = 8 };
#else
enum { Mapped = 16 };
#endif

int main(int argc, char **argv) {
  const char *ending = argv[1];
  double *field = calloc(8, sizeof *field);
  if (strcmp(ending, "fork") == 0 && fork() != 0)
    return wait(NULL) < 0;
  if (strcmp(ending, "warning") == 0) {
#pragma omp target
    field[0] = 1;
    return 0;
  }
#pragma omp target map(alloc : field[0 : Mapped])
  field[0] = 1;
  if (strcmp(ending, "kill") == 0)
    raise(SIGKILL);
  if (strcmp(ending, "syscall") == 0)
    syscall(SYS_exit_group, 0);
  if (strcmp(ending, "daemon") == 0)
    return daemon(1, 0);
  if (strcmp(ending, "list") == 0)
    execle("/bin/sh", "sh", "-c", "echo $0 $WORD", "first", NULL,
           (char *[]){"WORD=second", NULL});
  if (strcmp(ending, "exec") == 0) {
    execvp(argv[2], argv + 2);
    return 4;
  }
  return 0;
}
