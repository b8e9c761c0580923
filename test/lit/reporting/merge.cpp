// ompxray-report: fail-on, SARIF, a baseline of suppressions, and bad files.
// RUN: %cxx %s -o %t
// RUN: %cxx %s -DGROWN -o %t.grown
// RUN: %ompxray --json=%t.json --log=%t.log %t
// RUN: %report %t.json | diff - %t.log
// RUN: %status 66 %report --fail-on=warning %t.json
// RUN: %status 9 %report %t.json --fail-on warning --exit-code=9
// RUN: %report --fail-on=warning --disable=unmapped-capture -- %t.json
// RUN: %ompxray --json=%t.hidden --show=error %t && %status 66 %report --fail-on=warning %t.hidden
//
// RUN: cd %S && %report --sarif=- %t.json | python3 -m json.tool --compact | FileCheck %s --check-prefix=SARIF
// SARIF: "version":"2.1.0","runs":[{"tool":{"driver":{"name":"ompxray",
// SARIF-SAME: "rules":[{"id":"unmapped-zero-length-section","shortDescription":{"text":"A kernel
// SARIF-SAME: "help":{"text":"Map an array section {{[^"]*}}"}},{"id":"unmapped-capture",
// SARIF-SAME: "executionSuccessful":true
// SARIF-SAME: "results":[{"ruleId":"unmapped-capture","ruleIndex":1,"level":"warning","message":{"text":"kernel receives
// SARIF-SAME: "locations":[{"physicalLocation":{"artifactLocation":{"uri":"{{(.*/)?}}merge.cpp"{{(,"uriBaseId":"SRCROOT")?[}]}},"region":{"startLine":[[@LINE+34]]}}
// SARIF-SAME: "occurrenceCount":3
//
// RUN: %report --write-suppressions=%t.supp %t.json && FileCheck %s --check-prefix=RULES < %t.supp
// RULES: unmapped-capture variable="body.old" function="main" file="{{.*}}merge.cpp"
// RUN: echo 'wrong-device file=gone.c' >> %t.supp
// RUN: %ompxray --fail-on=warning --suppressions=%t.supp --list-unused=on %t 2>&1 | FileCheck %s --check-prefix=KNOWN
// RUN: %report --fail-on=warning --suppressions=%t.supp --list-unused=on %t.json | FileCheck %s --check-prefix=KNOWN
// KNOWN: ompxray: unused suppression, line 3: wrong-device file=gone.c
// KNOWN-NEXT: ompxray: no errors or warnings in 3 launches (1 suppressed)
// RUN: %status 66 %ompxray --fail-on=warning --suppressions=%t.supp %t.grown 2>&1 | FileCheck %s --check-prefix=NEW
// NEW: body.added = 0x
// NEW: 1 warning in 4 launches (1 suppressed)
//
// RUN: head -c -20 %t.json > %t.cut && %report %t.cut 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: .cut: line 2 is cut off or damaged, and left out
// CUT: body.old = 0x
// RUN: sed 's/"schema":1/"schema":2/' %t.json > %t.newer
// RUN: %status 2 %report %t.newer %t.log %t /nonexistent %S /dev/zero %t.json 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: .newer: line 1: it has schema 2, and this ompxray-report reads up to 1
// BAD-NEXT: .log: it is no ompxray report
// BAD-NEXT: .tmp: it is no ompxray report
// BAD-NEXT: /nonexistent: cannot open it: No such file or directory
// BAD-NEXT: reporting: cannot read it: Is a directory
// BAD-NEXT: /dev/zero: line 1 is longer than 16 MiB
// BAD: 1 warning in 3 launches
// RUN: %status 2 %report --halt-on=error %t.json 2>&1 | FileCheck %s --check-prefix=USAGE
// USAGE: unknown option '--halt-on'; the options are show, fail-on, fail-unchecked, exit-code, suppressions, list-unused, disable, sarif
#include "forall.h"
#include "guard.h"

int main() {
  int use = usePointers, storage[8] = {}, *old = storage + 4;
  for (int round = 0; round < 3; round++)
    forall(1, [=](int) { use ? *old = 1 : 0; });
#ifdef GROWN
  int *added = old;
  forall(1, [=](int) { use ? *added = 1 : 0; });
#endif
}
