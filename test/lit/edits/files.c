// How ompxray-report treats the files that it edits, and reports that it cannot
// trust.
// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir -p "%t/my src" %t/elsewhere && cd %t
// RUN: sed 's/$/\r/' %s > "my src/é.c" && chmod 640 "my src/é.c"
// RUN: cp -p "my src/é.c" original
// RUN: %rebuild %cc "my src/é.c" -o program
// RUN: env OMPI_COMM_WORLD_RANK=0 %ompxray --json=0.json ./program || true
// RUN: env OMPI_COMM_WORLD_RANK=1 %ompxray --json=1.json ./program || true
// RUN: not grep '"edits"' 0.json
// RUN: %status 66 %report --json=merged.json 0.json
// RUN: FileCheck %s --check-prefix=JSON < merged.json
// JSON: "edits":[{"file":"my src/é.c","line":{{[0-9]+}},"column":19,
// JSON-SAME: "end_column":19,"text":" map(tofrom: cells[0:n])"
// JSON-SAME: "applicability":"exact"
//
// RUN: %report --fail-on=never --sarif=- 0.json | FileCheck %s --check-prefix=SARIF
// SARIF: "fixes": [
// SARIF: "uri": "my%20src/%C3%A9.c"
// SARIF: "deletedRegion"
// SARIF: "text": " map(tofrom: cells[0:n])"
//
// The diff changes nothing, and applies. Two ranks give one edit.
// RUN: %report --diff 0.json 1.json > both.diff && cmp original "my src/é.c"
// RUN: patch --binary -p1 -o patched < both.diff
// RUN: ln "my src/é.c" linked && %report --fix 0.json 1.json
// RUN: cmp patched "my src/é.c" && test linked -ef "my src/é.c"
// RUN: test "$(stat -c %%a "my src/é.c")" = 640 && not grep -v $'\r$' "my src/é.c"
// RUN: test "$(ls -A "my src")" = é.c
// RUN: %rebuild %cc "my src/é.c" -o mended && ./mended 2>&1 | %clean
//
// RUN: %report --fix 0.json 2>&1 | FileCheck %s --check-prefix=CHANGED
// CHANGED: not fixed: cells {{.*}}: my src/é.c has changed since the run
// RUN: %ompxray --json=old.json ./program || true
// RUN: %report --fix old.json 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: not fixed: cells {{.*}}: its source file has changed since it was compiled
//
// A merged report has its edits, as those of release 1.1 have.
// RUN: cp original "my src/é.c" && grep -v stale-host merged.json > one.json
// RUN: sed 's/ map(tofrom: cells/ map(to: cells/g' one.json > rival.json
// RUN: %report --fix one.json rival.json 2>&1 | FileCheck %s --check-prefix=RANKS
// RANKS: its processes ask for different edits
// RUN: sed 's/"severity":"error"/"severity":"warning"/' rival.json > other.json
// RUN: %report --fix one.json other.json 2>&1 | FileCheck %s --check-prefix=CONFLICT
// CONFLICT-COUNT-2: its edit conflicts with another
// RUN: sed 's/"end_column":19/"end_column":900/' one.json > damaged.json
// RUN: %report --fix damaged.json 2>&1 | FileCheck %s --check-prefix=DAMAGED
// DAMAGED: its edit is damaged
// RUN: sed 's/ map(tofrom: cells/ map(tofrom: none/g' one.json > unknown.json
// RUN: %report --fix unknown.json 2>&1 | FileCheck %s --check-prefix=PARSE
// PARSE: could not be parsed with its edits: {{.*}}none
// RUN: %status 2 %report --fix one.json missing.json
//
// RUN: cd elsewhere && ln -s "../my src/é.c" link.c && cp ../original Makefile
// RUN: sed 's|"my src/é.c"|"link.c"|g' ../one.json > link.json
// RUN: %report --fix ../one.json 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: %report --fix ../0.json 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: %report --fix link.json 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// OUTSIDE: is no file under the working folder
// RUN: sed 's|"my src/é.c"|"Makefile"|g' ../one.json > make.json
// RUN: %report --fix make.json 2>&1 | FileCheck %s --check-prefix=SUFFIX
// SUFFIX: Makefile is no C, C++ or Fortran source
// RUN: cmp ../original Makefile && cmp ../original "../my src/é.c"
#include <stdlib.h>

int main(int count, char **words) {
  int n = 16 * count + !words, *cells = calloc(n, sizeof *cells), flag[1] = {0},
      seen = 0;
#pragma omp target
  cells[0]++;
#pragma omp target data map(to : flag)
  {
#pragma omp target
    flag[0] = 1;
    seen = flag[0];
  }
  free(cells);
  return !seen;
}
