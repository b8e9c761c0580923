// No output replaces a file that the user needs.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir -p %t/build && cp %s %t/app.c && cd %t/build
// RUN: %cc ../app.c -o app && %cc -g0 ../app.c -o bare
// RUN: echo 1 2 3 > mesh.dat && printf '# mine\n' > own.supp && %ompxray --json=rank0.json ./app
// RUN: cp rank0.json rank1.json && ln -s ../app.c link && sha256sum * ../app.c > ../sums
//
// RUN: for option in --trace --json --log; do \
// RUN:   %status 2 %ompxray $option ./app 100 2>&1 | grep 'would replace ./app, which is a program' || exit 1; done
// RUN: %status 2 %ompxray --log link ./app 2>&1 | grep 'which is a source file'
// RUN: %status 2 %ompxray --log mesh.dat ./app --mesh=mesh.dat 2>&1 | grep 'which is an input'
// RUN: %status 2 %ompxray --log mesh.dat ./app < mesh.dat
// RUN: %status 2 %ompxray --log own.supp --suppressions own.supp ./app
// RUN: %status 2 %ompxray --json rank0.json --trace ./rank0.json ./app
// RUN: %status 2 %ompxray --json --show=note ./app
// RUN: %status 127 %ompxray --json rank0.json --log new.log no-such-program
// RUN: env LD_PRELOAD=%library OMPXRAY_OPTIONS=log=../app.c ./app 2>&1 | grep 'which is a source file'
// RUN: %status 2 %report --sarif rank*.json 2>&1 | grep 'which is the JSON report of a run'
// RUN: %status 2 %report --write-suppressions rank*.json
// RUN: %status 2 %report --suppressions own.supp --sarif own.supp rank0.json
// RUN: %status 2 %report --write-suppressions own.supp --sarif mesh.dat missing.json
// RUN: sha256sum * ../app.c | diff - ../sums
// RUN: %ompxray --json rank1.json --log /dev/stderr ./app && grep -c finding rank1.json | grep -x 1
//
// A baseline keeps its comments, its line ends and the rules that still match.
// RUN: printf '# Only on the host.\r\n* variable=cells\r\nwrong-device\r\n# End' > known.supp
// RUN: printf '# Only on the host.\r\n* variable=cells\r\n# End\r\n' > wanted
// RUN: %ompxray --suppressions=known.supp --json=quiet.json ./app
// RUN: %report --write-suppressions=known.supp quiet.json && grep wrong-device known.supp
// RUN: chmod 640 known.supp && ln -s known.supp linked.supp
// RUN: %report --suppressions=known.supp --write-suppressions=linked.supp rank0.json
// RUN: cmp known.supp wanted && test -L linked.supp && test $(stat -c %%a known.supp) = 640
// RUN: %report --write-suppressions=own.supp rank0.json && FileCheck %s --check-prefix=ADDED < own.supp
// ADDED: # mine
// ADDED-NEXT: unmapped-zero-length-section variable="cells"
//
// RUN: head -c 1000000 /dev/zero | tr '\0' x > long.supp
// RUN: %status 2 %ompxray --suppressions=long.supp ./app 2> refusal && test $(wc -c < refusal) -lt 2000
//
// In SARIF, each result has a file, and paths hold from the checkout's root.
// RUN: %ompxray --json=bare.json ./bare && cd ..
// RUN: %report --sarif=- build/{rank0,bare}.json | python3 -m json.tool --compact | FileCheck %s --check-prefix=SARIF
// SARIF: "locations":[{"physicalLocation":{"artifactLocation":{"uri":"build/bare","uriBaseId":"SRCROOT"}
// SARIF-SAME: "locations":[{"physicalLocation":{"artifactLocation":{"uri":"app.c","uriBaseId":"SRCROOT"}
//
// Ranks keep one another's findings under every launcher, and a batch script's
// runs do not.
// RUN: for variable in PMIX_RANK FLUX_TASK_RANK PALS_RANKID; do rm -f *.json; \
// RUN:   for rank in 0 1 2; do env $variable=$rank %ompxray --json=all.json build/app || exit 1; done; \
// RUN:   %report all.json | grep 'ranks 0-2' || exit 1; done
// RUN: for run in 1 2; do env SLURM_PROCID=0 %ompxray --json=all.json build/app || exit 1; done
// RUN: grep -c finding all.json | grep -x 1
// RUN: %ompxray --json=%%r.json build/app 2>&1 | grep 'no variable gives this process a rank'
#include <stdlib.h>

int main(void) {
  int *cells = calloc(4, sizeof *cells);
#pragma omp target
  cells[0] = 1;
  free(cells);
}
