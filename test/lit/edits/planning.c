// ompxray-report plans edits from the source and its compile command.
// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir -p %t/include %t/out && cd %t && cp %s app.c
// RUN: echo '#define CELL double' > include/cell.h
//
// A rebuilt binary has its command, and no text of its source.
// RUN: %rebuild %cc -g0 -Wp,-DHAS_CELL,-Iinclude app.c -o rebuilt
// RUN: %status 66 %ompxray --json=rebuilt.json ./rebuilt
// RUN: %report --diff rebuilt.json | FileCheck %s
// CHECK: +#pragma omp target teams distribute parallel for map(tofrom: cells[0:(size_t)rows * 4])
// RUN: strip rebuilt -o stripped && not grep -a -e never.shown -e 'rows \* 4' -e %t stripped
//
// A plain one needs a compilation database, if its flags matter.
// RUN: %cc -DHAS_CELL -Iinclude app.c -o plain && %ompxray --json=plain.json ./plain
// RUN: %report --diff plain.json 2>&1 | FileCheck %s --check-prefix=NO-COMMAND
// NO-COMMAND: cannot parse app.c: {{.*}}CELL
// NO-COMMAND: not fixed: cells {{.*}} give -p BUILD
// RUN: %status 2 %report -p out --diff plain.json 2>&1 | FileCheck %s --check-prefix=NO-DATABASE
// NO-DATABASE: there is no out/compile_commands.json
// RUN: echo '[{"dir' > out/compile_commands.json
// RUN: %status 2 %report -p out --diff plain.json 2>&1 | grep 'compile_commands.json is damaged'
// RUN: echo '[{"directory": "%t", "file": "app.c", "command": \
// RUN:   "cc -DHAS_CELL -Iinclude -MF written -Xclang -load -Xclang none.so -c app.c"}]' \
// RUN:   > out/compile_commands.json
// RUN: %report -p out --diff plain.json | FileCheck %s && test ! -e written
//
// The merged report is a report too, but never takes the place of its input.
// RUN: %report -p out --json=merged.json plain.json > first.txt
// RUN: %report --diff merged.json | FileCheck %s
// RUN: %report merged.json | cmp - first.txt
// RUN: %status 2 %report --json=plain.json plain.json && grep -q remedy plain.json
//
// A finding outlives the damage to its remedy.
// RUN: sed 's/"name":"cells"/"name":7/' plain.json > damaged.json
// RUN: %report --diff damaged.json 2>&1 | grep 'not fixed: cells .* remedy in the report is damaged'
//
// A suppressed finding costs no plan.
// RUN: echo '* variable=cells' > known.supp
// RUN: %report --suppressions=known.supp --diff plain.json 2>&1 | not grep 'cannot parse'
//
// Another checkout has the same relative paths.
// RUN: mkdir %t/copy && cp -r app.c include %t/copy && cd %t/copy
// RUN: %report -p ../out --diff ../plain.json | FileCheck %s
// RUN: %report --fix ../rebuilt.json && cmp ../app.c %s
// RUN: %rebuild %cc -DHAS_CELL -Iinclude app.c -o mended && ./mended 2>&1 | %clean
#include <stdio.h>
#include <stdlib.h>
#ifdef HAS_CELL
#include "cell.h"
#elif defined(__clang_analyzer__)
#define CELL double
#endif

int main(int count, char **words) {
  (void)words;
  int rows = 8 * count;
  CELL *cells = calloc((size_t)rows * 4, sizeof *cells);
  if (0)
    puts("never shown");
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++)
    cells[4 * (size_t)i] += 1;
  free(cells);
}
