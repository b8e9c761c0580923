// Whatever goes wrong, the sources are as they were, or proven.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s app.c && chmod 640 app.c && ln app.c twin.c
// RUN: echo '%rebuild %cc -O0 app.c -o app' > build.sh
// DEFINE: %{untouched} = cmp app.c %s && test app.c -ef twin.c && test "$(ls -A | grep -c ompxray)" = 0
//
// RUN: %status 2 %fix --build 'echo no rule; exit 3' --run ./app 2>&1 | FileCheck %s --check-prefix=BUILD
// BUILD: the build fails with exit status 3; nothing was changed
// BUILD-NEXT: no rule
// RUN: %status 2 %fix --build 'sh build.sh' --run ./missing 2>&1 | grep 'fails, with exit status 127, and has no finding'
// RUN: %status 2 %fix --build true --run true 2>&1 | grep 'launches no kernel'
// RUN: %status 2 %fix --build true --run 'OMP_TARGET_OFFLOAD=disabled ./app' 2>&1 | grep 'checks none of its kernels'
// RUN: %status 2 %fix --build true --run 'sleep 60' --timeout 1 2>&1 | grep 'no end within 1 s'
// RUN: %status 2 %fix --build make all --run ./app 2>&1 | grep 'put a command in quotes'
// RUN: %{untouched}
//
// This build stops its caller once an edit is on trial.
// RUN: echo 'cmp -s app.c %s || { kill -$1 $2; sleep 60; }' > stop.sh
// RUN: %status 130 %fix --build 'sh stop.sh INT $PPID' --run ./app 2>&1 | grep interrupted
// RUN: %{untouched}
// RUN: %status 137 %fix --build 'sh stop.sh KILL $PPID' --run ./app 2>&1 | cat
// RUN: %{untouched}
//
// If its guard dies too, the next run undoes the edit.
// RUN: %status 137 %fix --build 'sh stop.sh KILL "$(pgrep -P $PPID -x ompxray-fix) $PPID"' \
// RUN:   --run ./app > /dev/null 2>&1
// RUN: not cmp -s app.c %s
// RUN: %status 2 %fix --build false --run ./app 2>&1 | grep 'undoing the edits'
// RUN: %{untouched}
//
// A limit on the size of files stands in for a full disk.
// RUN: %status 2 prlimit --fsize=1024: %fix --build true --run 'prlimit --fsize=9999999: ./app' 2>&1 \
// RUN:   | grep 'cannot edit app.c: File too large'
// RUN: %{untouched}
//
// An edit that the build does not pick up is not proven.
// RUN: %status 1 %fix --build true --run ./app 2>&1 | grep 'has not compiled app.c again'
// RUN: %{untouched}
//
// RUN: %fix --build 'sh build.sh' --run ./app
// RUN: test app.c -ef twin.c && test "$(stat -c %%a app.c)" = 640 && ./app 2>&1 | %clean
//
// What someone else writes meanwhile is kept.
// RUN: cat %s > app.c && sh build.sh
// RUN: %status 2 %fix --build 'cmp -s app.c %s || echo // mine >> app.c' --run ./app 2>&1 \
// RUN:   | grep 'its original is .app.c.ompxray-original'
// RUN: tail -1 app.c | grep mine && cmp .app.c.ompxray-original %s
int main(void) {
  int flag[1] = {0};
#pragma omp target map(to : flag)
  flag[0] = 1;
  return !flag[0];
}
