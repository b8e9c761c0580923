// Another OMPT tool hears exactly what it hears without ompxray, which goes on
// checking.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %build %clang -shared -fPIC %S/../Inputs/guest_tool.c -o %t.older.so
// RUN: %build %clang -shared -fPIC %S/../Inputs/guest_tool.c -DNEWER -o %t.newer.so
// RUN: %build %clang -shared -fPIC %S/../Inputs/guest_tool.c -DDECLINE -o %t.declines.so
// RUN: for tool in OMP_TOOL_LIBRARIES=/nonexistent:%t.{declines,older,newer}.so LD_PRELOAD=%t.older.so; do \
// RUN:   env $tool %t > %t.alone && env $tool %ompxray %t 2>&1 > %t.beside | %clean && \
// RUN:   diff %t.alone %t.beside || exit 1; done
// RUN: FileCheck %s < %t.beside
// CHECK: device 0
// CHECK: parallel 2
// CHECK: task
// CHECK: target 1 1 from /other-tool
// CHECK: submit, ids 1
// CHECK: finalize
int main(void) {
  int answer = 0;
#pragma omp parallel num_threads(2)
#pragma omp masked
#pragma omp task shared(answer)
  answer = 1;
#pragma omp target map(answer)
  answer++;
  return answer != 2;
}
